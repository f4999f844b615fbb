package dev.scsoutbox.internal.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.relay.PublishingProperties.Strategy;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.publish.GroupingValues;
import dev.scsoutbox.store.StoredMessage;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a message's group. That happens at relay time, so a change of strategy applies to pending messages too. */
final class Grouping {

    private final Strategy strategy;
    private final @Nullable GroupingKeyGenerator generator;

    Grouping(Strategy strategy, Supplier<@Nullable GroupingKeyGenerator> generators) {
        this.strategy = strategy;
        this.generator = strategy == Strategy.CUSTOM_GROUPING_KEY ? generators.get() : null;
        if (strategy == Strategy.CUSTOM_GROUPING_KEY && generator == null) {
            throw new OutboxConfigurationException(
                    "scs-outbox.publishing.grouping-strategy is CUSTOM_GROUPING_KEY, but nothing generates the keys.",
                    "Define a GroupingKeyGenerator bean, or choose another strategy.");
        }
    }

    String strategy() {
        return strategy.name();
    }

    /** Returns the row's group. The headers are decoded only if a custom generator needs them. */
    Group of(StoredMessage row, Supplier<byte[]> key, Supplier<Map<String, Object>> headers) {
        return switch (strategy) {
            case DESTINATION -> Group.WHOLE_DESTINATION;
            case KAFKA_MESSAGE_KEY -> new Group(key.get());
            case CUSTOM_GROUPING_KEY ->
                new Group(requireNonNull(generator)
                        .generate(new GroupingValues(row.destination(), row.bindingName(), headers.get()))
                        .getValue()
                        .getBytes(UTF_8));
        };
    }
}
