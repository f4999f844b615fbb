package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.internal.config.Amounts;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.ConstructorBinding;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the health indicator.
 *
 * @param maxAge Age of the oldest message that isn't paused, past which the outbox is DEGRADED.
 */
@ConfigurationProperties("scs-outbox.health")
record HealthProperties(Duration maxAge) {

    private static final String MAX_AGE = "5m";

    @ConstructorBinding
    HealthProperties(@DefaultValue(MAX_AGE) String maxAge) {
        this(Amounts.duration("health.max-age", maxAge, MAX_AGE));
    }

    HealthProperties {
        OutboxConfigurationException.check(maxAge.toSeconds() >= 1, "health.max-age", maxAge, "1s or more");
    }
}
