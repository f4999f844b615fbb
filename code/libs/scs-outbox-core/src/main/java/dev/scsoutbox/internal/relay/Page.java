package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Selection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Messages of one destination that are loaded, sent and settled together. */
final class Page {

    private final String destination;
    private final long heldIn;
    private final List<PageEntry> entries;

    private final AtomicInteger runningLanes = new AtomicInteger();
    private volatile boolean stopped;
    private volatile boolean abandoned;
    private volatile long lastProgress;
    private long acknowledgedAtLastProgress;

    /** Takes the entries in order, all of which wait in the same held group, or in none. */
    Page(String destination, long heldIn, List<PageEntry> entries) {
        this.destination = destination;
        this.heldIn = heldIn;
        this.entries = entries;
    }

    long heldIn() {
        return heldIn;
    }

    List<PageEntry> entries() {
        return entries;
    }

    Page only(Predicate<PageEntry> wanted) {
        return new Page(destination, heldIn, entries.stream().filter(wanted).toList());
    }

    /** Returns the acknowledged messages that no earlier call has. */
    List<PageEntry> takeAcknowledged() {
        return entries.stream().filter(PageEntry::takeAcknowledgement).toList();
    }

    Selection select(List<PageEntry> some) {
        return new Selection(
                destination,
                heldIn,
                some.stream().mapToLong(PageEntry::position).toArray(),
                some.stream().map(PageEntry::id).toList());
    }

    void start(int lanes, long now) {
        lastProgress = now;
        runningLanes.set(lanes);
    }

    void sending(long now) {
        lastProgress = now;
    }

    /** When a lane last sent a message, or now if more have been acknowledged since the last call. */
    long lastProgress(long now) {
        long count = entries.stream().filter(PageEntry::isAcknowledged).count();
        if (count > acknowledgedAtLastProgress) {
            acknowledgedAtLastProgress = count;
            lastProgress = now;
        }
        return lastProgress;
    }

    void laneFinished() {
        runningLanes.decrementAndGet();
    }

    /** Once this is true the lanes' results are visible, and don't change. */
    boolean isDone() {
        return runningLanes.get() == 0;
    }

    /** Nothing more of this page is sent. */
    void stop() {
        stopped = true;
    }

    boolean isStopped() {
        return stopped;
    }

    /** Stops the page and disowns its failures, which are those of a dropped connection. */
    void abandon() {
        abandoned = true;
        stop();
    }

    boolean isAbandoned() {
        return abandoned;
    }
}
