package dev.scsoutbox.internal.capture;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.ExternalPublisher;
import dev.scsoutbox.internal.binder.Finisher;
import dev.scsoutbox.internal.binder.Leeway;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.BrokerRecord;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.Origin;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.store.NewMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/** Makes a prepared message into the row that the store keeps, and refuses one that is too large. */
final class MessageEncoder {

    private final MessageCodec codec;
    private final DataSize maxSize;
    private final boolean external;
    private final boolean keepsPayloads;
    private final Leeway leeway;

    /** {@code keepsPayloads} says whether anything in the application looks at a payload after its capture. */
    MessageEncoder(MessageCodec codec, DataSize maxSize, ExternalPublisher external, boolean keepsPayloads) {
        this.codec = codec;
        this.maxSize = maxSize;
        this.external = external.isExpected();
        this.keepsPayloads = keepsPayloads;
        this.leeway = this.external ? Leeway.NONE : new Leeway(true, codec::isForTheUsersEngine);
    }

    NewMessage encode(
            Outbox outbox,
            Route route,
            Finisher finisher,
            OutboxMessage message,
            Map<String, Object> headers,
            @Nullable TraceContext trace,
            boolean scheduled) {
        List<String> needs = new ArrayList<>(outbox.ownership().beforeSend());
        BrokerRecord record = finisher.finish(message, leeway);
        String destination = message.getDestination();
        if (record != null) {
            needs.addAll(finisher.needs(record));
            destination = checkName(record.destination());
            headers.keySet().removeIf(finisher::isScaffolding);
        }
        // A scheduled message may fall due after the application has switched to an external publisher, so it is marked
        // as fit for one whenever its record is complete.
        boolean fitsExternal = external || (scheduled && record != null && finisher.needsNoRelay(record));
        Origin origin = new Origin(
                route.binding().binderName(),
                route.binding().declared(),
                !destination.equals(route.ownDestination()),
                fitsExternal,
                needs);
        MessageCodec.Encoded encoded = record != null
                ? codec.encode(headers, message.getPayload(), record, origin, trace, keepsPayloads)
                : codec.encode(headers, message.getPayload(), origin, trace);
        checkSize((long) encoded.headers().length() + encoded.payload().length);
        return new NewMessage(
                message.getId().toString(),
                message.getBindingName(),
                destination,
                encoded.headers(),
                encoded.payload());
    }

    void checkSize(long bytes) {
        if (bytes > maxSize.toBytes()) {
            throw SendFailure.refused(
                    "Its %d bytes are over scs-outbox.max-message-size, which is %d. Send less, or raise the limit."
                            .formatted(bytes, maxSize.toBytes()));
        }
    }

    static String checkName(String name) {
        if (name.length() > NewMessage.MAX_NAME_LENGTH) {
            throw SendFailure.refused("The names of a binding and its destination can have at most %d characters."
                    .formatted(NewMessage.MAX_NAME_LENGTH));
        }
        return name;
    }
}
