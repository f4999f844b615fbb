package dev.scsoutbox.rabbit;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import java.util.List;
import dev.scsoutbox.config.OutboxProperties;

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
