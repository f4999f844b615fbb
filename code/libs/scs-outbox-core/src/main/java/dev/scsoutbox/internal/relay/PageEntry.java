package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.codec.RowContent;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loaded message on its way: either ready for delivery, or failed because it can't be read. */
final class PageEntry {

    /** About what a decoded message takes in memory, besides its bytes. */
    private static final int OVERHEAD = 400;

    private static final Comparator<PageEntry> BY_QUEUE = (first, second) -> first.heldIn != second.heldIn
            ? Long.compare(first.heldIn, second.heldIn)
            : Long.compare(first.position(), second.position());

    private final StoredMessage row;
    private final long heldIn;
    private final long bytes;

    private final @Nullable TraceContext trace;
    private final Group group;
    private final @Nullable Delivery delivery;
    private final @Nullable SendFailure defect;
    private long groupNumber = -1;
    private boolean taken;
    private long readAt;
    private @Nullable SendFailure failure;

    PageEntry(StoredMessage row, long heldIn, RowContent content, Group group, Delivery delivery) {
        this(row, heldIn, content, group, delivery, null);
    }

    PageEntry(StoredMessage row, long heldIn, @Nullable RowContent content, Group group, SendFailure defect) {
        this(row, heldIn, content, group, null, defect);
    }

    private PageEntry(
            StoredMessage row,
            long heldIn,
            @Nullable RowContent content,
            Group group,
            @Nullable Delivery delivery,
            @Nullable SendFailure defect) {
        this.row = row;
        this.heldIn = heldIn;
        this.bytes = (long) row.headers().length() + row.payload().length + OVERHEAD;

        this.trace = content != null ? content.trace() : null;
        this.group = group;
        this.delivery = delivery;
        this.defect = defect;
    }

    /** Makes one selection for each queue that the entries are in. They must all be of this destination. */
    static List<Selection> select(String destination, List<PageEntry> entries) {
        List<PageEntry> sorted = new ArrayList<>(entries);
        sorted.sort(BY_QUEUE);
        List<Selection> selections = new ArrayList<>();
        for (int start = 0, end = 0; start < sorted.size(); start = end) {
            long heldIn = sorted.get(start).heldIn;
            while (end < sorted.size() && sorted.get(end).heldIn == heldIn) {
                end++;
            }
            long[] positions = new long[end - start];
            List<String> ids = new ArrayList<>(positions.length);
            for (int i = 0; i < positions.length; i++) {
                positions[i] = sorted.get(start + i).position();
                ids.add(sorted.get(start + i).id());
            }
            selections.add(new Selection(destination, heldIn, positions, ids));
        }
        return selections;
    }

    static long bytesOf(List<PageEntry> entries) {
        long bytes = 0;
        for (PageEntry entry : entries) {
            bytes += entry.bytes();
        }
        return bytes;
    }

    long bytes() {
        return bytes;
    }

    long heldIn() {
        return heldIn;
    }

    /** Why the message can't be sent, if that is known: reading it failed, or a sender has reported it as failed. */
    @Nullable
    SendFailure defect() {
        return delivery != null ? delivery.failure() : defect;
    }

    @Nullable
    TraceContext trace() {
        return trace;
    }

    long position() {
        return row.position();
    }

    String id() {
        return row.id();
    }

    /** The group number. It is computed on first use, since most pages without failures or holds never need it. */
    long group() {
        if (groupNumber < 0) {
            groupNumber = group.number();
        }
        return groupNumber;
    }

    /** Null for a message that can't be read. */
    @Nullable
    Sender sender() {
        return delivery != null ? delivery.route().sender() : null;
    }

    /** Throws the defect of a message that can't be read. */
    Delivery delivery() {
        if (delivery == null) {
            throw requireNonNull(defect);
        }
        return delivery;
    }

    boolean isAcknowledged() {
        return delivery != null && delivery.isAcknowledged();
    }

    /** Returns true on the first call after the message was acknowledged, and false on every other. */
    boolean takeAcknowledgement() {
        if (taken || !isAcknowledged()) {
            return false;
        }
        taken = true;
        return true;
    }

    /**
     * Notes that the row has left the outbox since it was read. The message is then neither sent, nor passed to the
     * listeners, nor deleted.
     */
    void vanish() {
        taken = true;
        delivery().acknowledge();
    }

    /** When the fetch that read this message began. */
    long readAt() {
        return readAt;
    }

    void readAt(long time) {
        readAt = time;
    }

    void fail(SendFailure cause) {
        this.failure = cause;
    }

    /** Set only on the message that stopped its group, not on those behind it. */
    @Nullable
    SendFailure failure() {
        return failure;
    }

    /** The group that this message's failure holds. */
    long heldGroup() {
        return requireNonNull(failure).holdsDestination() ? Hold.WHOLE_DESTINATION : group();
    }
}
