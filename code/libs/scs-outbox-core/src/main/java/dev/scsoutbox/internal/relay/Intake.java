package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.Stretch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one destination that have been read ahead of their sending.
 *
 * <p>Each listing begins at the head, or at a floor below which the store has proved that nothing new can appear, and leaves out
 * what the relay has already. So a message that commits late is never skipped, and none is taken twice. Dropping what has been
 * read is always safe.
 */
final class Intake {
    /** A floor is a proof only while nobody rewinds the store by hand, so now and then a listing begins at the head. */
    private static final long HEAD_INTERVAL = TimeUnit.MINUTES.toNanos(1);

    /** How far a listing grows that brings no content along. It is cheap, but has to pass the remains of deleted messages. */
    private static final int MAX_GROWTH = 16;

    /** What is known of the messages that haven't been listed. */
    private enum Outlook {
        NONE,
        MAYBE,
        /** A survey has seen some, and they were not the relay's own. */
        SEEN,
        /** A survey has seen some, and a listing from the head has not. */
        STRANDED
    }

    private final String destination;
    private final Deque<PageEntry> ready = new ArrayDeque<>();
    private List<Listing.Entry> listed = List.of();
    private long bytes;
    private Outlook outlook = Outlook.NONE;
    private @Nullable Open open;
    private Floor floor = Floor.NONE;
    private int growth = 1;

    /** An ask that is being answered. */
    private record Open(Fetch.Ask ask, boolean expectsMessages, long at) {}

    private record Floor(long position, String era, long expiresAt) {
        static final Floor NONE = new Floor(Stretch.HEAD, "", 0);
    }

    Intake(String destination) {
        this.destination = destination;
    }

    /** Says that there may be messages. {@code surely} means that the store had one while the relay had none. */
    void expect(boolean surely) {
        if (outlook != Outlook.STRANDED) {
            outlook = surely || outlook == Outlook.SEEN ? Outlook.SEEN : Outlook.MAYBE;
        }
    }

    boolean wants(Share share) {
        return open == null
                && (outlook == Outlook.MAYBE || outlook == Outlook.SEEN || !listed.isEmpty())
                && ready.size() < share.readRows()
                && bytes < share.bytes();
    }

    /** Takes the positions that have left the intake and are not known to be deleted. */
    Fetch.Ask ask(Share share, LongStream beyond, long now) {
        long after = now < floor.expiresAt() ? floor.position() : Stretch.HEAD;
        long[] taken = listed.isEmpty()
                ? LongStream.concat(beyond, ready.stream().mapToLong(PageEntry::position))
                        .filter(position -> position > after)
                        .sorted()
                        .toArray()
                : new long[0];
        int limit = share.readRows() * growth;
        Stretch stretch = new Stretch(
                destination,
                Selection.NOT_HELD,
                after,
                taken.length + limit,
                taken.length > 0 ? taken[taken.length - 1] : Stretch.HEAD,
                growth == 1 ? 2 * share.bytes() / limit : 0);
        Fetch.Ask ask = new Fetch.Ask(stretch, listed, taken, share.readRows(), share.bytes());
        open = new Open(ask, outlook == Outlook.SEEN, now);
        if (listed.isEmpty()) {
            outlook = Outlook.NONE;
        }
        return ask;
    }

    /** Ignores the answer to an ask from before a drop. */
    @SuppressWarnings("ReferenceEquality") // An equal ask may have been made since.
    void accept(Fetch.Ask ask, Fetch.Answer answer) {
        Open asked = open;
        if (asked == null || asked.ask() != ask) {
            return;
        }
        open = null;
        Fetch.Scan scan = answer.scan();
        boolean fromTheHead = ask.stretch().after() == Stretch.HEAD;
        if (scan != null && !fromTheHead && !scan.era().equals(floor.era())) {
            drop();
            return;
        }
        ready.addAll(answer.messages());
        bytes += PageEntry.bytesOf(answer.messages());
        listed = answer.listed();
        if (scan == null) {
            return;
        }
        floor = new Floor(scan.floor(), scan.era(), fromTheHead ? asked.at() + HEAD_INTERVAL : floor.expiresAt());
        growth = scan.full() && scan.bare() && ask.rows() > 1 ? Math.min(MAX_GROWTH, 4 * growth) : 1;
        if (scan.full()) {
            expect(false);
        } else if (!scan.empty() && outlook == Outlook.SEEN) {
            outlook = Outlook.MAYBE;
        } else if (scan.empty() && asked.expectsMessages()) {
            floor = Floor.NONE;
            outlook = fromTheHead ? Outlook.STRANDED : Outlook.SEEN;
        }
    }

    /** Takes at least one message. */
    List<PageEntry> take(Share share) {
        List<PageEntry> page = new ArrayList<>(Math.min(ready.size(), share.pageRows()));
        long taken = 0;
        while (!ready.isEmpty() && page.size() < share.pageRows() && taken < share.bytes()) {
            page.add(ready.getFirst());
            taken += ready.removeFirst().bytes();
        }
        bytes -= taken;
        return page;
    }

    /** Forgets what has been read, and what was left unsent of what has been taken. */
    void drop() {
        ready.clear();
        listed = List.of();
        bytes = 0;
        open = null;
        floor = Floor.NONE;
        outlook = Outlook.MAYBE;
    }

    boolean hasMessages() {
        return !ready.isEmpty();
    }

    /** Whether it has nothing, and knows of nothing. */
    boolean isExhausted() {
        return open == null
                && ready.isEmpty()
                && listed.isEmpty()
                && (outlook == Outlook.NONE || outlook == Outlook.STRANDED);
    }

    /** True once if the destination has messages that no listing shows. They stay set aside if someone deletes their hold. */
    boolean takeStranded() {
        boolean stranded = outlook == Outlook.STRANDED;
        if (stranded) {
            outlook = Outlook.MAYBE;
        }
        return stranded;
    }

    long bytes() {
        return bytes;
    }
}
