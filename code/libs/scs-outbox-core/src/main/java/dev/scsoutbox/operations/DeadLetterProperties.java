package dev.scsoutbox.operations;

import dev.scsoutbox.internal.operations.Expiry;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The settings of dead letters.
 *
 * @param retention How long a parked message is kept. If not set, for ever.
 */
@ConfigurationProperties("scs-outbox.dead-letters")
record DeadLetterProperties(@Nullable Duration retention) {

    DeadLetterProperties {
        Expiry.check(retention, "dead-letters.retention");
    }
}
