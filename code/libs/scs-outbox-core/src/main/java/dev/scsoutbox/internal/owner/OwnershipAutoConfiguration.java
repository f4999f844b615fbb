package dev.scsoutbox.internal.owner;

import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.store.NewMessage;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Wires the outbox's owner. */
@AutoConfiguration
@ConditionalOnOutbox
public final class OwnershipAutoConfiguration {

    /** What Spring Boot calls an application that has no name. */
    private static final String NAMELESS = "application";

    @Bean
    ThisApplication outboxApplication(OutboxProperties properties, Environment environment) {
        Binder binder = Binder.get(environment);
        String name = Optional.ofNullable(properties.owner())
                .or(() -> Optional.ofNullable(binder.bind("spring.application.name", String.class)
                                .orElse(null))
                        .map(String::strip)
                        .filter(StringUtils::hasText))
                .orElseGet(() -> {
                    LogFactory.getLog(Ownership.class)
                            .warn(
                                    "The application has no name, so the outbox can't tell it from another in the same schema. Set spring.application.name or scs-outbox.owner");
                    return NAMELESS;
                });
        OutboxConfigurationException.check(
                name.length() <= NewMessage.MAX_NAME_LENGTH, "owner", name, "a name of up to 256 characters");
        return new ThisApplication(
                name.toLowerCase(Locale.ROOT),
                binder.bind("scs-outbox.publishing.enabled", Boolean.class).orElseGet(() -> true));
    }
}
