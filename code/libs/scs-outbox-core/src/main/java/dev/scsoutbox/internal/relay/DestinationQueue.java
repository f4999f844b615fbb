package dev.scsoutbox.internal.relay;

import static dev.scsoutbox.store.Hold.WHOLE_DESTINATION;
import static dev.scsoutbox.store.Selection.NOT_HELD;

import dev.scsoutbox.store.ClaimLostException;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Moves one destination's messages from the store to the broker: list, load a page, send it, delete what was
 * acknowledged. While one page is being sent, the one before is deleted and the next is loaded.
 *
 * <p>It lists from the head, and only when everything from the last listing is settled. So a message that commits late
 * is never skipped, and one that is in flight is never taken twice. Dropping a listing is always safe.
 */
final class DestinationQueue {

    private final String destination;
    private final RelayParts parts;
    private final DestinationHolds holds;
    private final ListLength listLength = new ListLength();

    private boolean hasNewMessages;
    private boolean expectsMessages;
    private boolean waitsForHold;
    private @Nullable Cursor cursor;

    /** A retry begins with a single message, since that will probably fail again. */
    private boolean probing;

    private @Nullable Page loaded;
    private @Nullable Page sending;
    private final Deque<Selection> acknowledged = new ArrayDeque<>();

    private int storeFailures;
    private long notBefore;

    DestinationQueue(String destination, RelayParts parts) {
        this.destination = destination;
        this.parts = parts;
        this.holds = new DestinationHolds(destination, parts);
    }

    /** Takes in what the store said of this destination. */
    void surveyed(boolean pending, boolean held) {
        expectsMessages = pending && cursor == null && !isBusy();
        hasNewMessages |= pending;
        if (held) {
            holds.found();
        }
    }

    /** Settles a finished page and starts the next. Returns whether anything was published. */
    boolean settle() {
        Page page = sending;
        boolean done = page != null && page.isDone();
        List<PageEntry> published = page != null && (done || page.isAbandoned()) ? page.takeAcknowledged() : List.of();
        if (page != null && done) {
            sending = null;
            guarded(() -> {
                if (page.isAbandoned() || !holds.record(page)) {
                    dropListing();
                }
                probing = false;
                sendLoaded();
            });
        }
        if (page != null && !published.isEmpty()) {
            acknowledged.add(page.select(published));
            parts.listeners().published(destination, published);
        }
        if (!acknowledged.isEmpty() && parts.clock().nanos() >= notBefore) {
            guarded(this::deleteAcknowledged);
        }
        return !published.isEmpty();
    }

    /** Loads the next page, and sends it if none is in flight. Returns whether it did any work. */
    boolean advance(Share share) {
        if (loaded != null || !acknowledged.isEmpty() || parts.clock().nanos() < dueAt()) {
            return false;
        }
        if (sending != null && (probing || cursor == null || !cursor.hasNext())) {
            return false;
        }
        guarded(() -> {
            if (cursor == null) {
                list(share);
            }
            if (cursor != null && cursor.hasNext()) {
                load(cursor, share.pageBytes());
            } else if (cursor != null) {
                holds.drained(cursor.heldIn());
                cursor = null;
            }
        });
        return true;
    }

    /** When this queue next has work of its own, not counting a page in flight. */
    long dueAt() {
        boolean ready = cursor != null || !acknowledged.isEmpty() || (hasNewMessages && !waitsForHold);
        return Math.max(notBefore, ready ? 0 : holds.dueAt());
    }

    /** Whether it has a page in memory. */
    boolean isBusy() {
        return sending != null || loaded != null;
    }

    boolean hasUndeletedMessages() {
        return !acknowledged.isEmpty();
    }

    boolean isFinished() {
        return !isBusy() && dueAt() == RelayClock.NEVER;
    }

    /** Sends nothing more. Returns when the page in flight last made progress, if there is one. */
    OptionalLong stop() {
        dropListing();
        if (sending == null || sending.isAbandoned()) {
            return OptionalLong.empty();
        }
        sending.stop();
        return OptionalLong.of(sending.lastProgress(parts.clock().nanos()));
    }

    /** Holds the destination if the broker has not answered the page in flight, whose own failure will be ignored. */
    void holdUnanswered() {
        Page page = sending;
        if (page != null && !page.isAbandoned()) {
            guarded(() -> holds.holdUnanswered(page));
        }
    }

    /** Stops waiting for the page in flight. What it still gets acknowledged is deleted all the same. */
    void abandon() {
        dropListing();
        if (sending != null) {
            sending.abandon();
        }
    }

    private void list(Share share) {
        OptionalLong next = holds.nextHeldIn(hasNewMessages);
        waitsForHold = next.isEmpty() && hasNewMessages;
        if (next.isEmpty()) {
            return;
        }
        long heldIn = next.getAsLong();
        probing = heldIn != NOT_HELD || holds.wholeIsOnTrial();
        int batchSize = parts.settings().get().batchSize();
        int limit = probing ? batchSize : Math.max(batchSize, listLength.within(share));
        long start = parts.clock().nanos();
        Listing listing = parts.store().list(destination, heldIn, limit);
        if (!probing) {
            listLength.listed(listing.positions().length, limit, parts.clock().nanos() - start);
        }
        if (listing.positions().length > 0) {
            parts.claim().check(parts.store());
        }
        cursor = new Cursor(heldIn, listing);
        if (heldIn == NOT_HELD) {
            hasNewMessages = cursor.hasNext();
            if (!hasNewMessages && expectsMessages && !holds.mayExist()) {
                // Messages stay set aside if someone deletes their hold by hand, and would never be listed.
                holds.clear();
                hasNewMessages = true;
            }
            expectsMessages = false;
        }
    }

    private void load(Cursor from, long maxBytes) {
        long[] positions = from.next(probing ? 1 : parts.settings().get().batchSize(), maxBytes);
        List<PageEntry> entries = parts.reader().read(parts.store().load(destination, from.heldIn(), positions));
        if (entries.size() < positions.length) {
            parts.claim().check(parts.store());
        }
        long heldIn = from.heldIn();
        if (heldIn != NOT_HELD
                && entries.stream().anyMatch(entry -> entry.group() != heldIn && entry.group() != WHOLE_DESTINATION)) {
            // The generator has changed, or a row was edited: the stored group numbers are out of date.
            // A page in flight will be deleted by its present group number, so the next listing comes back here.
            if (sending == null) {
                holds.clear();
            }
            dropListing();
            return;
        }
        loaded = new Page(destination, heldIn, entries);
        sendLoaded();
    }

    private void sendLoaded() {
        if (loaded == null || sending != null) {
            return;
        }
        // Only now, because the page before it may have added holds.
        Page page = holds.setAside(loaded);
        loaded = null;
        if (!page.entries().isEmpty()) {
            sending = page;
            parts.publisher().publish(page);
        }
    }

    private void deleteAcknowledged() {
        while (!acknowledged.isEmpty()) {
            parts.store().delete(acknowledged.getFirst());
            acknowledged.removeFirst();
        }
        storeFailures = 0;
    }

    private void dropListing() {
        cursor = null;
        loaded = null;
        hasNewMessages = true;
    }

    private void guarded(Runnable work) {
        try {
            work.run();
        } catch (ClaimLostException e) {
            dropListing();
            parts.claim().seen(null);
        } catch (RuntimeException | Error e) {
            dropListing();
            notBefore = parts.clock().nanos()
                    + parts.backoff().after(++storeFailures).toNanos();
            parts.log().storeFailed(e);
        }
    }
}
