package dev.scsoutbox.operations;

import dev.scsoutbox.internal.config.Amounts;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.ConstructorBinding;
import org.springframework.util.StringUtils;

/**
 * The settings of dead letters.
 *
 * @param retention How long a parked message is kept. If not set, for ever.
 */
@ConfigurationProperties("scs-outbox.dead-letters")
record DeadLetterProperties(@Nullable Duration retention) {

    static final String RETENTION = "dead-letters.retention";

    @ConstructorBinding
    DeadLetterProperties(@Nullable String retention) {
        this(StringUtils.hasText(retention) ? Amounts.retention(RETENTION, retention) : null);
    }
}
