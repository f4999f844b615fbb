package dev.scsoutbox.internal.binder;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.codec.BrokerRecord;
import dev.scsoutbox.store.StoredMessage;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;

/** One attempt to publish a message. */
public final class Delivery {

    private final StoredMessage row;
    private final Supplier<OutboxMessage> message;
    private final Object group;
    private final Route route;
    private final boolean hasBinding;
    private final BooleanSupplier released;
    private final boolean rerouted;
    private @Nullable BrokerRecord record;
    private Map<String, String> traceHeaders = Map.of();
    private int partition = BrokerRecord.UNSET;
    private long offset = BrokerRecord.UNSET;
    private volatile boolean acknowledged;
    private volatile @Nullable SendFailure failure;

    /** {@code record} is the row's stored record, or null if it has none that this route can use. */
    public Delivery(
            StoredMessage row,
            Supplier<OutboxMessage> message,
            @Nullable BrokerRecord record,
            Object group,
            Route route,
            boolean hasBinding,
            BooleanSupplier released,
            boolean rerouted) {
        this.rerouted = rerouted;
        this.row = row;
        this.message = message;
        this.record = record;
        this.group = group;
        this.route = route;
        this.hasBinding = hasBinding;
        this.released = released;
    }

    /** For a message that was never stored. */
    public static Delivery direct(OutboxMessage message, Route route) {
        StoredMessage row = new StoredMessage(
                0,
                message.getId().toString(),
                message.getBindingName(),
                message.getDestination(),
                message.getCapturedAt(),
                "",
                new byte[0]);
        return new Delivery(row, () -> message, null, row.id(), route, true, () -> false, false);
    }

    /** The message as the store holds it. */
    public StoredMessage stored() {
        return row;
    }

    public String id() {
        return row.id();
    }

    public String binding() {
        return row.bindingName();
    }

    public String destination() {
        return row.destination();
    }

    /** The message's position in the store, the same on every attempt. */
    public long position() {
        return row.position();
    }

    /** The message as the application sent it. Decoding it costs more than sending a finished record. */
    public OutboxMessage message() {
        return message.get();
    }

    /** The stored record, or else the one that the route builds now. */
    public BrokerRecord record() {
        if (record == null) {
            record = requireNonNull(route.finisher().finish(message(), Leeway.NONE));
        }
        return record;
    }

    /** Equal for the messages that must keep their order. */
    public Object group() {
        return group;
    }

    public Route route() {
        return route;
    }

    /** Whether this instance may create the destination: it has the message's binding, or an operator has released the message. */
    public boolean provisions() {
        return hasBinding || isReleased();
    }

    /** Whether an operator has released the message. Asking may cost a query. */
    public boolean isReleased() {
        return released.getAsBoolean();
    }

    /** Whether a header or an interceptor has sent it elsewhere than to its binding's own destination. */
    public boolean isRerouted() {
        return rerouted;
    }

    /** The failure for a destination that doesn't exist, and that this instance must not create. */
    public SendFailure lacksBinding() {
        return SendFailure.incompatible("the binding %s, to create %s"
                .formatted(
                        LogFormatUtils.formatValue(binding(), -1, true),
                        LogFormatUtils.formatValue(destination(), -1, true)));
    }

    /** What the record must carry besides its own headers, whatever the binding's header patterns say. */
    public Map<String, String> traceHeaders() {
        return traceHeaders;
    }

    public void setTraceHeaders(Map<String, String> traceHeaders) {
        this.traceHeaders = traceHeaders;
    }

    /** Says that the broker has stored the message durably, so that it may leave the outbox. */
    public void acknowledge() {
        acknowledged = true;
    }

    /** Notes where the broker has put the message. Call it before {@link #acknowledge}. */
    public void place(int partition, long offset) {
        this.partition = partition;
        this.offset = offset;
    }

    /** The partition that the broker put the message in, or {@link BrokerRecord#UNSET} if it reported none. */
    public int partition() {
        return partition;
    }

    /** The offset that the broker gave the message, or {@link BrokerRecord#UNSET} if it reported none. */
    public long offset() {
        return offset;
    }

    public boolean isAcknowledged() {
        return acknowledged;
    }

    /** Says that this very message can't be sent now. The sender must then send no later one of its group. */
    public void fail(SendFailure cause) {
        failure = cause;
    }

    public @Nullable SendFailure failure() {
        return failure;
    }
}
