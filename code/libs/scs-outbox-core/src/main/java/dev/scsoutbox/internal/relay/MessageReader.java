package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.serialization.CodecException;
import dev.scsoutbox.publish.GroupingValues;
import dev.scsoutbox.store.Hold.Reason;
import dev.scsoutbox.store.StoredMessage;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.support.GenericMessage;

/** Decodes and groups stored messages. Whatever a row holds, the result is a delivery or a failure with its cause. */
final class MessageReader {

    private static final byte[] NO_PAYLOAD = new byte[0];

    private final MessageCodec codec;
    private final BiFunction<@Nullable String, String, Route> routes;
    private final Grouping grouping;

    /** Takes routes by binder and binding. */
    MessageReader(MessageCodec codec, BiFunction<@Nullable String, String, Route> routes, Grouping grouping) {
        this.codec = codec;
        this.routes = routes;
        this.grouping = grouping;
    }

    PageEntry read(StoredMessage row) {
        Group group = Group.WHOLE_DESTINATION;
        MessageCodec.Envelope envelope = null;
        try {
            envelope = codec.decodeHeaders(row.headers());
            if (envelope.trace() != null) {
                envelope.values().keySet().removeIf(envelope.trace()::replaces);
            }
            Route route = route(envelope.binder(), row.bindingName());
            Object payload = NO_PAYLOAD;
            CodecException unreadablePayload = null;
            try {
                payload = codec.decodePayload(envelope, row.payload());
            } catch (CodecException e) {
                unreadablePayload = e;
            }
            Map<String, Object> headers = envelope.original()
                    ? route.adopt(new GenericMessage<>(payload, envelope.values()))
                            .getHeaders()
                    : envelope.values();
            group = grouping.of(new GroupingValues(row.destination(), row.bindingName(), headers));
            if (unreadablePayload != null) {
                throw unreadablePayload;
            }
            OutboxMessage message = new OutboxMessage(
                    UUID.fromString(row.id()),
                    row.bindingName(),
                    row.destination(),
                    row.capturedAt(),
                    headers,
                    payload);
            return new PageEntry(row, envelope, group, new Delivery(message, row.position(), group, route));
        } catch (SendFailure e) {
            return new PageEntry(row, envelope, group, e);
        } catch (CodecException e) {
            return new PageEntry(row, envelope, group, SendFailure.of(Reason.UNREADABLE, e));
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            return new PageEntry(
                    row, envelope, group, SendFailure.of(Reason.UNREADABLE, "Its id or group can't be told", e));
        }
    }

    private Route route(@Nullable String binder, String binding) {
        try {
            return routes.apply(binder, binding);
        } catch (RuntimeException e) {
            throw SendFailure.of(Reason.UNREACHABLE, e);
        }
    }
}
