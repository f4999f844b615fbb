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
    /**
     * How often a listing begins at the head although there is a floor. A floor is no longer valid if someone rewinds
     * the store by hand, and the relay might not notice that.
     */
    private static final long HEAD_INTERVAL = TimeUnit.MINUTES.toNanos(1);

    /**
     * The largest factor by which a listing's limit grows while listings come back full and without content. Such
     * entries are cheap, but every listing has to scan past the remains of deleted messages, so fewer and longer
     * listings cost less.
     */
    private static final int MAX_GROWTH = 16;

    /** What is known of the messages that haven't been listed. */
    private enum Outlook {
        NONE,
        MAYBE,
        /** A survey has found pending messages while the relay had none under way, so a listing should show some. */
        SEEN,
        /** A survey has found pending messages, but a listing from the head has shown none. */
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

    /**
     * Notes that there may be new messages. {@code surely} means that the store had a pending message while the relay
     * had none under way.
     */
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

    /**
     * Makes the request for the next fetch. {@code beyond} has the positions of the messages that have left the intake
     * and are not known to be deleted, which must not be read again.
     */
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

    /** Adds what a fetch has read. The answer is ignored if {@link #drop} was called after the ask was made. */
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

    /** Removes and returns the next page. It has at least one message, however large. */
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

    /**
     * Forgets what has been read. The next listing begins at the head, so it also finds the messages that were taken
     * for a page but not sent.
     */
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

    /** Whether the intake is empty, and there is no reason to list again. */
    boolean isExhausted() {
        return open == null
                && ready.isEmpty()
                && listed.isEmpty()
                && (outlook == Outlook.NONE || outlook == Outlook.STRANDED);
    }

    /**
     * Whether the destination has pending messages that no listing shows. That happens when someone deletes a hold and
     * its messages stay set aside. The call resets the finding.
     */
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
