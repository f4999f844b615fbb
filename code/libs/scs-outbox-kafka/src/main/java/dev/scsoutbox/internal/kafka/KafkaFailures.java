package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.core.NestedExceptionUtils;

/**
 * Decides whether a failure is a message's own fault or an outage. An unclear failure counts as an outage, for which no
 * message is blamed.
 */
final class KafkaFailures {

    private static final List<Class<? extends Throwable>> REFUSALS = List.of(
            RecordTooLargeException.class,
            RecordBatchTooLargeException.class,
            InvalidRecordException.class,
            InvalidTimestampException.class,
            InvalidTopicException.class);

    /** A registry's answers for a schema that is unknown, incompatible or invalid. */
    private static final Set<String> REFUSING_STATUSES = Set.of("404", "409", "422");

    /** Where the exceptions of registries' clients keep the HTTP status. */
    private static final List<String> STATUS_PROPERTIES = List.of("status", "statusCode", "responseStatusCode");

    /**
     * The errors that end a transactional producer: another producer has taken its transactional id, or the broker has
     * given up on the transaction or forgotten the id.
     */
    private static final List<Class<? extends Throwable>> SHUT_OUT = List.of(
            ProducerFencedException.class, InvalidProducerEpochException.class, InvalidPidMappingException.class);

    private KafkaFailures() {}

    static boolean isShutOut(Throwable error) {
        return causes(error).anyMatch(cause -> SHUT_OUT.stream().anyMatch(type -> type.isInstance(cause)));
    }

    static SendFailure classify(Throwable error) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
        if (root instanceof SendFailure failure) {
            return failure;
        }
        if (root instanceof ApiException) {

            boolean refused = REFUSALS.stream().anyMatch(type -> type.isInstance(root));
            return root instanceof InvalidRecordException
                    ? SendFailure.of(
                            Reason.REFUSED,
                            "The broker found it invalid, as a compacted topic finds a record without a key",
                            root)
                    : SendFailure.of(refused ? Reason.REFUSED : Reason.UNREACHABLE, root);
        }
        return SendFailure.of(Reason.UNREACHABLE, "The send failed", error);
    }

    /** A serializer's failure is the message's fault, unless its registry is out of order. */
    static SendFailure ofSerializer(RuntimeException error) {
        boolean outage = causes(error).anyMatch(cause -> cause instanceof ApiException || isFromARegistry(cause))
                && causes(error).noneMatch(KafkaFailures::isARefusal);
        return SendFailure.of(outage ? Reason.UNREACHABLE : Reason.REFUSED, "A serializer failed", error);
    }

    private static Stream<Throwable> causes(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause);
    }

    /**
     * Whether an exception comes from a schema registry's client. That is an I/O error if the registry can't be
     * reached, and a REST client's exception if the registry fails or denies access.
     */
    private static boolean isFromARegistry(Throwable cause) {
        String name = cause.getClass().getName();
        // Jackson 2 reports a value that it can't map as an I/O error too.
        return (cause instanceof IOException && !name.startsWith("com.fasterxml.jackson.databind."))
                || name.matches("(?i).*(rest\\.?client|client\\.rest).*");
    }

    /**
     * Whether a registry has refused the schema. The HTTP status is read as a bean property, since no registry's client
     * is a dependency. Spring's status prints as a number followed by a name, so only the first word is compared.
     */
    private static boolean isARefusal(Throwable cause) {
        BeanWrapper bean = PropertyAccessorFactory.forBeanPropertyAccess(cause);
        return STATUS_PROPERTIES.stream()
                .filter(bean::isReadableProperty)
                .anyMatch(name -> REFUSING_STATUSES.contains(
                        String.valueOf(bean.getPropertyValue(name)).split(" ", 2)[0]));
    }
}
