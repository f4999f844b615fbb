package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SerializationException;
import org.springframework.core.NestedExceptionUtils;

/** Tells a message's own fault from an outage. In doubt it is an outage, for which no message is blamed. */
final class KafkaFailures {

    private static final List<Class<? extends Throwable>> REFUSALS = List.of(
            RecordTooLargeException.class,
            RecordBatchTooLargeException.class,
            InvalidRecordException.class,
            InvalidTimestampException.class,
            InvalidTopicException.class);

    private KafkaFailures() {}

    static SendFailure classify(Throwable error) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
        if (root instanceof SendFailure failure) {
            return failure;
        }
        if (root instanceof ApiException) {
            // The broker and the client describe sizes, partitions and times, never contents.
            boolean refused = REFUSALS.stream().anyMatch(type -> type.isInstance(root));
            return SendFailure.quoting(refused ? Reason.REFUSED : Reason.UNREACHABLE, root);
        }
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SerializationException || cause instanceof ClassCastException) {
                Reason reason =
                        causes(cause).anyMatch(KafkaFailures::isFromARegistry) ? Reason.UNREACHABLE : Reason.REFUSED;
                return SendFailure.of(reason, "A serializer failed", error);
            }
        }
        return SendFailure.of(Reason.UNREACHABLE, "The send failed", error);
    }

    private static Stream<Throwable> causes(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause);
    }

    /** A schema registry that can't be reached causes an I/O error, and one that fails or denies access a REST client's. */
    private static boolean isFromARegistry(Throwable cause) {
        String name = cause.getClass().getName();
        // Jackson 2 reports a value that it can't map as an I/O error too.
        return (cause instanceof IOException && !name.startsWith("com.fasterxml.jackson.databind."))
                || name.matches("(?i).*(rest\\.?client|client\\.rest).*");
    }
}
