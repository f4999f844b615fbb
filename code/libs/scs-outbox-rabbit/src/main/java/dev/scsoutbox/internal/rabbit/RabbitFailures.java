package dev.scsoutbox.internal.rabbit;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.support.converter.MessageConversionException;
import org.springframework.core.AttributeAccessor;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.integration.amqp.support.NackedAmqpMessageException;
import org.springframework.integration.amqp.support.ReturnedAmqpMessageException;
import org.springframework.messaging.support.ErrorMessage;

/**
 * Decides whether a failure is a message's own fault or an outage. RabbitMQ's error texts may quote a message's
 * properties, so they are never shown.
 */
final class RabbitFailures {

    private RabbitFailures() {}

    static SendFailure classify(RuntimeException error) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
        if (root instanceof SendFailure failure) {
            return failure;
        }
        int code = closeCode(error);
        if (code == AMQP.PRECONDITION_FAILED) {
            return SendFailure.of(
                    Hold.Reason.REFUSED,
                    "RabbitMQ refused its size, or a property such as its expiration or user id",
                    error);
        }
        if (code != 0) {
            return SendFailure.of(Hold.Reason.UNREACHABLE, "RabbitMQ closed the channel with code " + code, error);
        }
        boolean malformed = root instanceof IllegalArgumentException || root instanceof MessageConversionException;
        return SendFailure.of(malformed ? Hold.Reason.REFUSED : Hold.Reason.UNREACHABLE, "The send failed", error);
    }

    static boolean isMissingExchange(RuntimeException error) {
        return closeCode(error) == AMQP.NOT_FOUND;
    }

    /** Gives the application's error channel the usual exceptions, but ones that don't print their message. */
    @SuppressWarnings("OverrideThrowableToString") // The superclasses print it there.
    static ErrorMessage discreetly(Throwable error, @Nullable AttributeAccessor attributes) {
        if (error instanceof ReturnedAmqpMessageException returned) {
            return new ErrorMessage(
                    new ReturnedAmqpMessageException(
                            requireNonNull(returned.getFailedMessage()),
                            returned.getAmqpMessage(),
                            returned.getReplyCode(),
                            returned.getReplyText(),
                            returned.getExchange(),
                            returned.getRoutingKey()) {
                        @Override
                        public String toString() {
                            return ReturnedAmqpMessageException.class.getName();
                        }
                    });
        }
        if (error instanceof NackedAmqpMessageException nacked) {
            return new ErrorMessage(
                    new NackedAmqpMessageException(
                            requireNonNull(nacked.getFailedMessage()),
                            nacked.getCorrelationData(),
                            nacked.getNackReason()) {
                        @Override
                        public String toString() {
                            return NackedAmqpMessageException.class.getName();
                        }
                    });
        }
        return new ErrorMessage(error);
    }

    private static int closeCode(RuntimeException error) {
        return NestedExceptionUtils.getMostSpecificCause(error) instanceof ShutdownSignalException signal
                        && signal.getReason() instanceof AMQP.Channel.Close close
                ? close.getReplyCode()
                : 0;
    }
}
