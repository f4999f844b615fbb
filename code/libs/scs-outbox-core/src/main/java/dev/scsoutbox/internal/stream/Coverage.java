package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.util.function.SingletonSupplier;

/** Decides which bindings go through the outbox. */
final class Coverage {

    private static final Log logger = LogFactory.getLog(Coverage.class);
    private static final String CLOUD_BUS = "springCloudBusOutput";

    private final BindingPatterns inclusions;
    private final BindingPatterns exclusions;
    private final Supplier<DeclaredBindings> declared;

    Coverage(OutboxProperties.Bindings settings, Supplier<DeclaredBindings> declared) {
        this.inclusions = new BindingPatterns("scs-outbox.bindings.inclusions", settings.inclusions());
        this.exclusions = new BindingPatterns("scs-outbox.bindings.exclusions", settings.exclusions());
        this.declared = SingletonSupplier.of(declared);
    }

    boolean covers(String binding) {
        return !binding.equals(CLOUD_BUS)
                && isListed(binding)
                && !declared.get().streaming().contains(binding);
    }

    /** Checks the lists against the declared bindings, and returns the covered outputs among those. */
    List<String> verify() {
        DeclaredBindings bindings = declared.get();
        inclusions.verify(bindings.all());
        exclusions.verify(bindings.all());
        for (String binding : bindings.streaming()) {
            if (inclusions.names(binding) && !exclusions.matches(binding)) {
                throw new OutboxConfigurationException(
                        "scs-outbox.bindings.inclusions lists \"%s\", the output of a reactive function or of Kafka "
                                        .formatted(binding)
                                + "Streams, which has no blocking transaction to join.",
                        "Remove it from the list, or make the function imperative.");
            }
            if (isListed(binding)) {
                logger.warn(
                        "Binding %s bypasses the outbox, because it is the output of a reactive function or of Kafka Streams. List it in scs-outbox.bindings.exclusions if that is intended"
                                .formatted(LogFormatUtils.formatValue(binding, -1, true)));
            }
        }
        return bindings.outputs().stream().filter(this::covers).toList();
    }

    private boolean isListed(String binding) {
        return (inclusions.isEmpty() || inclusions.matches(binding)) && !exclusions.matches(binding);
    }
}
