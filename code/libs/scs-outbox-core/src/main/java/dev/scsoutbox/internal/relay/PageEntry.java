package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.codec.RowContent;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.StoredMessage;
import org.jspecify.annotations.Nullable;

/** A loaded message on its way: either ready for delivery, or failed because it can't be read. */
final class PageEntry {

    private final StoredMessage row;
    private final String engine;
    private final @Nullable TraceContext trace;
    private final Group group;
    private final @Nullable Delivery delivery;
    private final @Nullable SendFailure defect;
    private long groupNumber = -1;
    private boolean taken;
    private @Nullable SendFailure failure;

    PageEntry(StoredMessage row, RowContent content, Group group, Delivery delivery) {
        this(row, content, group, delivery, null);
    }

    PageEntry(StoredMessage row, @Nullable RowContent content, Group group, SendFailure defect) {
        this(row, content, group, null, defect);
    }

    private PageEntry(
            StoredMessage row,
            @Nullable RowContent content,
            Group group,
            @Nullable Delivery delivery,
            @Nullable SendFailure defect) {
        this.row = row;
        this.engine = content != null ? content.engine() : "";
        this.trace = content != null ? content.trace() : null;
        this.group = group;
        this.delivery = delivery;
        this.defect = defect;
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

    PublishedMessage published() {
        return new PublishedMessage(row, engine, delivery()::message);
    }

    /** Computed on first use, which a page without failures or holds never makes. */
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

    /** True once, after the acknowledgement. */
    boolean takeAcknowledgement() {
        if (taken || !isAcknowledged()) {
            return false;
        }
        taken = true;
        return true;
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
        return requireNonNull(failure).reason() == Hold.Reason.UNREACHABLE ? Hold.WHOLE_DESTINATION : group();
    }
}
