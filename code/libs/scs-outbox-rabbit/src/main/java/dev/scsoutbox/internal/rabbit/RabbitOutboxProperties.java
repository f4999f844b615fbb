package dev.scsoutbox.internal.rabbit;

import dev.scsoutbox.internal.config.OutboxProperties;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings for RabbitMQ.
 *
 * @param dropUnroutable Destinations whose messages count as published even if they reach no queue.
 */
@ConfigurationProperties("scs-outbox.rabbit")
record RabbitOutboxProperties(@DefaultValue List<String> dropUnroutable) {

    RabbitOutboxProperties {
        dropUnroutable = OutboxProperties.tidy(dropUnroutable);
    }
}
