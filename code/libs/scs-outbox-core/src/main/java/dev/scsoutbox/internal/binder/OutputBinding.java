package dev.scsoutbox.internal.binder;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.cloud.stream.binder.Binder;
import org.springframework.cloud.stream.binder.ExtendedProducerProperties;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.core.env.Environment;
import org.springframework.core.log.LogFormatUtils;

/**
 * An output binding that the outbox covers.
 *
 * @param name the binding's name
 * @param destination its configured destination
 * @param binderName the name of the binder's configuration
 * @param binder the binder
 * @param environment the binder's environment, which may be its own
 * @param properties the outbox's own copy of the producer properties, which an adapter may change
 * @param handlesErrors whether the application wants failed sends on an error channel
 * @param declared whether the application declares it, rather than just naming a destination in a send
 */
public record OutputBinding(
        String name,
        String destination,
        String binderName,
        Binder<?, ?, ?> binder,
        Environment environment,
        ProducerProperties properties,
        boolean handlesErrors,
        boolean declared) {

    /** The failure for a binding whose sends would not be acknowledged. */
    public OutboxConfigurationException unacknowledged(String why, String cure) {
        return new OutboxConfigurationException(
                "The outbox could lose messages of %s: %s.".formatted(this, why),
                cure + ", or send this binding directly by listing it in scs-outbox.bindings.exclusions.");
    }

    @Override
    public String toString() {
        return "binding %s on binder %s"
                .formatted(LogFormatUtils.formatValue(name, -1, true), LogFormatUtils.formatValue(binderName, true));
    }

    /** Copies deeply enough that neither a bind nor an adapter changes the application's properties. */
    static ProducerProperties copy(ProducerProperties source, @Nullable Object extension) {
        ProducerProperties copy = new ProducerProperties();
        if (extension != null) {
            Object extensionCopy = BeanUtils.instantiateClass(extension.getClass());
            BeanUtils.copyProperties(extension, extensionCopy);
            copy = new ExtendedProducerProperties<>(extensionCopy);
        }
        BeanUtils.copyProperties(source, copy);
        return copy;
    }

    static @Nullable Object extensionOf(ProducerProperties properties) {
        return properties instanceof ExtendedProducerProperties<?> extended ? extended.getExtension() : null;
    }
}
