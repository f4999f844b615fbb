package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.RowContent;
import dev.scsoutbox.internal.serialization.CodecException;
import dev.scsoutbox.store.Hold.Reason;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.messaging.support.GenericMessage;
import org.springframework.util.function.SingletonSupplier;

/** Decodes and groups stored messages. Whatever a row holds, the result is a delivery or a failure with its cause. */
final class MessageReader {

    private static final byte[] NO_PAYLOAD = new byte[0];

    private final MessageCodec codec;
    private final Dispatcher dispatcher;
    private final Grouping grouping;
    private final Function<String, Instant> releasedUpTo;

    /** {@code releasedUpTo} gives the time up to which an operator has released a destination's messages. */
    MessageReader(
            MessageCodec codec, Dispatcher dispatcher, Grouping grouping, Function<String, Instant> releasedUpTo) {
        this.codec = codec;
        this.dispatcher = dispatcher;
        this.grouping = grouping;
        this.releasedUpTo = releasedUpTo;
    }

    /** Decodes rows of one queue. The store is asked about an operator's release only if a row needs one. */
    List<PageEntry> read(List<StoredMessage> rows, long heldIn) {
        Supplier<Instant> released =
                SingletonSupplier.of(() -> releasedUpTo.apply(rows.get(0).destination()));
        return rows.stream()
                .map(row -> read(row, heldIn, () -> !row.capturedAt().isAfter(released.get())))
                .toList();
    }

    private PageEntry read(StoredMessage row, long heldIn, BooleanSupplier released) {
        Group group = Group.WHOLE_DESTINATION;
        RowContent content = null;
        try {
            RowContent decoded = codec.decode(row.destination(), row.headers(), row.payload());
            content = decoded;
            Supplier<Map<String, Object>> headers = decoded::readableHeaders;
            if (decoded.isTheOriginals()) {
                Map<String, Object> adopted = adopt(decoded, dispatcher.route(row, decoded, released));
                headers = () -> adopted;
                group = grouping.of(row, () -> MessageCodec.groupKey(adopted), headers);
            } else {
                group = grouping.of(row, decoded::groupKey, decoded::headers);
            }
            Route route = dispatcher.route(row, decoded, released);
            return new PageEntry(
                    row,
                    heldIn,
                    content,
                    group,
                    dispatcher.deliver(row, decoded, message(row, decoded, headers), group, route, released));
        } catch (SendFailure e) {
            return new PageEntry(row, heldIn, content, group, e);
        } catch (CodecException e) {
            // A row with an origin was read back successfully by the instance that captured it. So the row is sound,
            // and it is this instance that lacks something.
            boolean readElsewhere = content != null && content.origin() != null;
            return new PageEntry(
                    row,
                    heldIn,
                    content,
                    group,
                    readElsewhere
                            ? SendFailure.incompatible("the sender's classes and engine. " + e.getMessage())
                            : SendFailure.of(Reason.UNREADABLE, e));
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            return new PageEntry(
                    row, heldIn, content, group, SendFailure.of(Reason.UNREADABLE, "Its id or group can't be told", e));
        }
    }

    /**
     * Works out the headers for a row that InditexTech's scs-outbox stored, which has no stored key. If the payload
     * can't be read, the key comes from the headers alone, so that only the row's group is held and not its whole
     * destination.
     */
    private static Map<String, Object> adopt(RowContent content, Route route) {
        Object payload;
        try {
            payload = content.payload();
        } catch (CodecException e) {
            payload = NO_PAYLOAD;
        }
        return route.finisher()
                .adopt(new GenericMessage<>(payload, content.headers()))
                .getHeaders();
    }

    private static Supplier<OutboxMessage> message(
            StoredMessage row, RowContent content, Supplier<Map<String, Object>> headers) {
        return SingletonSupplier.of(() -> new OutboxMessage(
                UUID.fromString(row.id()),
                row.bindingName(),
                row.destination(),
                row.capturedAt(),
                headers.get(),
                content.payload()));
    }
}
