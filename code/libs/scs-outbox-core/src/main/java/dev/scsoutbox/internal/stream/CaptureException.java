package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.binder.OutputBinding;
import org.springframework.messaging.MessageDeliveryException;
import org.springframework.messaging.support.GenericMessage;

/**
 * Tells the caller that a message was not stored. It carries an empty message in place of the real one. If it carried
 * none, Spring Integration would wrap it in an exception that prints the real payload and headers.
 */
final class CaptureException extends MessageDeliveryException {

    CaptureException(OutputBinding binding, RuntimeException cause) {
        this(binding.toString(), cause);
    }

    CaptureException(String binding, RuntimeException cause) {
        super(
                new GenericMessage<>(new byte[0]),
                "The outbox did not store the message for %s. %s".formatted(binding, cause.getMessage()),
                cause);
    }
}
