package dev.scsoutbox.internal.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.scsoutbox.internal.config.OutboxConfigurationException;
import dev.scsoutbox.internal.relay.PublishingProperties.Strategy;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.publish.GroupingValues;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Finds a message's group. That happens at relay time, so a change of strategy applies to pending messages too. */
final class Grouping {

    private static final String KAFKA_KEY = "kafka_messageKey";

    // By its fields, an object has the same form in every JVM, which its hashCode and toString need not have.
    private static final JsonMapper BY_VALUE = JsonMapper.builder()
            .changeDefaultVisibility(visibility ->
                    visibility.with(JsonAutoDetect.Visibility.NONE).withFieldVisibility(JsonAutoDetect.Visibility.ANY))
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    private final Strategy strategy;
    private final Function<GroupingValues, Group> function;

    Grouping(Strategy strategy, Supplier<@Nullable GroupingKeyGenerator> generators) {
        this.strategy = strategy;
        this.function = switch (strategy) {
            case DESTINATION -> values -> Group.WHOLE_DESTINATION;
            case KAFKA_MESSAGE_KEY ->
                values -> new Group(bytesOf(values.getMessageHeaders().get(KAFKA_KEY)));
            case CUSTOM_GROUPING_KEY -> custom(generators.get());
        };
    }

    String strategy() {
        return strategy.name();
    }

    Group of(GroupingValues values) {
        return function.apply(values);
    }

    private static Function<GroupingValues, Group> custom(@Nullable GroupingKeyGenerator generator) {
        if (generator == null) {
            throw new OutboxConfigurationException(
                    "scs-outbox.publishing.grouping-strategy is CUSTOM_GROUPING_KEY, but nothing generates the keys.",
                    "Define a GroupingKeyGenerator bean, or choose another strategy.");
        }
        return values -> new Group(generator.generate(values).getValue().getBytes(UTF_8));
    }

    private static byte[] bytesOf(@Nullable Object key) {
        if (key == null) {
            return new byte[0];
        }
        if (key instanceof byte[] bytes) {
            return bytes;
        }
        if (key instanceof CharSequence || key instanceof Number || key instanceof UUID) {
            return key.toString().getBytes(UTF_8);
        }
        try {
            return BY_VALUE.writeValueAsBytes(key);
        } catch (JacksonException e) {
            // A wider group keeps the order too.
            return key.getClass().getName().getBytes(UTF_8);
        }
    }
}
