package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The messages of one destination that the broker has acknowledged. The listeners hear of them, in order, and then they are deleted. */
final class Outflow {
    private final String destination;
    private final RelayParts parts;
    private final List<PageEntry> unheard = new ArrayList<>();
    private @Nullable Hearing hearing;
    private final List<Selection> undeleted = new ArrayList<>();

    /**
     * The bytes of the entries that the listeners are handling or have yet to get. This and {@link #heldEntries} are
     * running totals, because the relay asks for them at every step.
     */
    private long bytes;

    private long heldEntries;

    private record Hearing(List<PageEntry> entries, CompletableFuture<?> done, long since) {}

    Outflow(String destination, RelayParts parts) {
        this.destination = destination;
        this.parts = parts;
    }

    void add(List<PageEntry> acknowledged) {
        if (parts.listeners().areAny()) {
            unheard.addAll(acknowledged);
            count(acknowledged, 1);
        } else {
            undeleted.addAll(PageEntry.select(destination, acknowledged));
        }
    }

    void advance() {
        if (hearing != null && hearing.done().isDone()) {
            undeleted.addAll(PageEntry.select(destination, hearing.entries()));
            count(hearing.entries(), -1);
            hearing = null;
        }
        if (hearing == null && !unheard.isEmpty()) {
            List<PageEntry> entries = List.copyOf(unheard);
            unheard.clear();
            hearing = new Hearing(
                    entries,
                    parts.start(parts.workers().listeners(), claim -> {
                        parts.listeners().published(destination, entries);
                        return entries;
                    }),
                    parts.clock().nanos());
        }
    }

    List<Selection> deletable() {
        return List.copyOf(undeleted);
    }

    /** Forgets the first {@code selections} of {@link #deletable}: they are deleted, so no later listing shows them. */
    void deleted(int selections) {
        undeleted.subList(0, selections).clear();
    }

    /** Whether any message that is published but not yet deleted had been set aside. */
    boolean hasSetAside() {
        return heldEntries > 0 || undeleted.stream().anyMatch(selection -> selection.heldIn() != Selection.NOT_HELD);
    }

    LongStream positions() {
        return LongStream.concat(
                undeleted.stream().flatMapToLong(selection -> Arrays.stream(selection.positions())),
                entries().mapToLong(PageEntry::position));
    }

    int size() {
        int size = unheard.size() + (hearing != null ? hearing.entries().size() : 0);
        for (Selection selection : undeleted) {
            size += selection.positions().length;
        }
        return size;
    }

    /** The bytes of the messages that are kept in memory for the listeners. */
    long bytes() {
        return bytes;
    }

    /** Since when the listeners have been at work. */
    long busySince() {
        return hearing != null ? hearing.since() : RelayClock.NEVER;
    }

    private void count(List<PageEntry> entries, int sign) {
        for (PageEntry entry : entries) {
            bytes += sign * entry.bytes();
            heldEntries += entry.heldIn() != Selection.NOT_HELD ? sign : 0;
        }
    }

    private Stream<PageEntry> entries() {
        return hearing != null ? Stream.concat(hearing.entries().stream(), unheard.stream()) : unheard.stream();
    }
}
