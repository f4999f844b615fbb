package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Provisioner;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cloud.stream.binder.BinderHeaders;
import org.springframework.cloud.stream.binder.PartitionHandler;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.expression.Expression;
import org.springframework.integration.expression.ExpressionUtils;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/**
 * Keeps the partitions that a partitioned binding chooses within those that its topic has. It learns the partition
 * count by provisioning the topic.
 */
final class Partitioning implements Provisioner {

    private static final Duration RECOUNT = Duration.ofSeconds(5);

    private final KafkaBinding binding;
    private final ProducerProperties properties;
    private final Topics topics;
    private final boolean neededAhead;

    /** For a binding with dynamic partition updates. */
    private final @Nullable PartitionHandler dynamic;

    /** The partition count that sends go by, or zero until it has been learned. */
    private volatile int partitionCount;

    Partitioning(KafkaBinding binding, Topics topics, boolean neededAhead, ConfigurableListableBeanFactory beans) {
        this.binding = binding;
        this.properties = binding.output().properties();
        this.topics = topics;
        this.neededAhead = neededAhead;
        Expression key = properties.getPartitionKeyExpression();
        this.dynamic = properties.isDynamicPartitionUpdatesEnabled()
                        && key != null
                        && !key.getExpressionString().toLowerCase(Locale.ROOT).contains("payload")
                ? new PartitionHandler(ExpressionUtils.createStandardEvaluationContext(beans), properties, beans)
                : null;
    }

    /**
     * Corrects a message's partition. Spring Cloud Stream's interceptors choose it by the partition count that they
     * were created with, which may be out of date.
     */
    Message<?> correct(Message<?> message) {
        if (dynamic != null) {
            return withPartition(message, dynamic.determinePartition(message));
        }
        int count = partitionCount;
        return count > 0
                        && properties.isPartitioned()
                        && message.getHeaders().get(BinderHeaders.PARTITION_HEADER) instanceof Integer chosen
                        && chosen >= count
                ? withPartition(message, chosen % count)
                : message;
    }

    @Override
    public int provision() {
        String topic = binding.output().destination();
        int count = partitionCount;
        if (count == 0 || !properties.isPartitioned()) {
            count = topics.provision(topic);
        } else {
            int present = topics.partitionCount(topic);
            if (present > 0) {
                // Only a dynamic binding starts to use new partitions, but every binding must stop using those that are
                // gone.
                count = dynamic != null ? present : Math.min(count, present);
            }
        }
        partitionCount = count;
        if (dynamic != null) {
            dynamic.setPartitionCount(count);
        }
        return count;
    }

    @Override
    public boolean isNeededAhead() {
        return neededAhead;
    }

    /**
     * How often a partitioned binding counts its partitions again. A shorter {@code metadata.max.age.ms} shortens the
     * interval, because a direct send would learn of new partitions that soon.
     */
    @Override
    public Optional<Duration> interval() {
        long maxAge = Long.parseLong(binding.producerConfig()
                .getOrDefault(ProducerConfig.METADATA_MAX_AGE_CONFIG, Long.MAX_VALUE)
                .toString()
                .strip());
        return Optional.of(Duration.ofMillis(Math.max(1000, Math.min(maxAge, RECOUNT.toMillis()))))
                .filter(interval -> properties.isPartitioned());
    }

    private static Message<?> withPartition(Message<?> message, int partition) {
        return MessageBuilder.fromMessage(message)
                .setHeader(BinderHeaders.PARTITION_HEADER, partition)
                .build();
    }
}
