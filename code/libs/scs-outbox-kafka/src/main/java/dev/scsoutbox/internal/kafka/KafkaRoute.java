package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Leeway;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.codec.BrokerRecord;
import dev.scsoutbox.internal.config.OutboxProperties;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cloud.stream.binder.BinderHeaders;
import org.springframework.cloud.stream.binder.PartitionHandler;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.expression.Expression;
import org.springframework.integration.expression.ExpressionUtils;
import org.springframework.integration.support.MessageBuilder;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.util.PatternMatchUtils;

/** The way from one binding to Kafka. */
final class KafkaRoute implements Route {

    private static final String[] CREDENTIALS = {"security.protocol", "sasl.*", "ssl.*"};

    private static final Duration RECOUNT = Duration.ofSeconds(5);

    private final KafkaBinding binding;
    private final MessageKeys keys;
    private final KafkaRecords records;
    private final Observers observers;
    private final Topics topics;
    private final Sender sender;
    private final OutboxProperties.Cdc cdc;
    private final KafkaOutboxProperties settings;

    /** Whether the binding connects in another way than its binder does. */
    private final boolean hasCredentials;

    /** The partition count that sends go by, or zero until it has been learned. */
    private volatile int partitionCount;

    /** For a binding with dynamic partition updates. */
    private final @Nullable PartitionHandler partitions;

    KafkaRoute(
            KafkaBinding binding,
            MessageKeys keys,
            KafkaRecords records,
            Observers observers,
            Topics topics,
            Sender sender,
            OutboxProperties.Cdc cdc,
            KafkaOutboxProperties settings,
            ConfigurableListableBeanFactory beans) {
        this.binding = binding;
        this.keys = keys;
        this.records = records;
        this.observers = observers;
        this.topics = topics;
        this.sender = sender;
        this.cdc = cdc;
        this.settings = settings;
        this.hasCredentials = binding.extension().getConfiguration().keySet().stream()
                .anyMatch(name -> PatternMatchUtils.simpleMatch(CREDENTIALS, name));
        ProducerProperties properties = binding.output().properties();
        Expression key = properties.getPartitionKeyExpression();
        this.partitions = properties.isDynamicPartitionUpdatesEnabled()
                        && key != null
                        && !key.getExpressionString().toLowerCase(Locale.ROOT).contains("payload")
                ? new PartitionHandler(ExpressionUtils.createStandardEvaluationContext(beans), properties, beans)
                : null;
    }

    @Override
    public OutputBinding binding() {
        return binding.output();
    }

    @Override
    public Optional<UnaryOperator<Message<?>>> firstStep() {
        return keys.firstStep();
    }

    @Override
    public Message<?> prepare(Message<?> sent) {
        Message<?> message = keys.apply(
                partitions == null
                        ? sent
                        : MessageBuilder.fromMessage(sent)
                                .setHeader(BinderHeaders.PARTITION_HEADER, partitions.determinePartition(sent))
                                .build());
        // Spring Cloud Stream's interceptors keep the count that they were made with.
        int count = partitionCount;
        if (count > 0
                && binding().properties().isPartitioned()
                && message.getHeaders().get(BinderHeaders.PARTITION_HEADER) instanceof Integer chosen
                && chosen >= count) {
            message = MessageBuilder.fromMessage(message)
                    .setHeader(BinderHeaders.PARTITION_HEADER, chosen % count)
                    .build();
        }
        // It is never sent, and may be large.
        return message.getHeaders().containsKey(KafkaHeaders.RECEIVED_KEY)
                ? MessageBuilder.fromMessage(message)
                        .removeHeader(KafkaHeaders.RECEIVED_KEY)
                        .build()
                : message;
    }

    @Override
    public Message<?> adopt(Message<?> message) {
        return keys.adopt(message);
    }

    @Override
    public String destination(Message<?> message) {
        return requireNonNullElse(binding.topicFromHeader(message), ownDestination());
    }

    @Override
    public char protocol() {
        return KafkaRecords.PROTOCOL;
    }

    @Override
    public BrokerRecord finish(OutboxMessage message, Leeway leeway) {
        return records.finish(message, leeway);
    }

    @Override
    public List<String> needs(BrokerRecord record) {
        List<String> needs = records.needs(record);
        // An instance without the setting would publish it at least once.
        if (settings.isExactlyOnce(record.destination())) {
            needs.add("kafka.exactly-once");
        }
        if (hasCredentials) {
            needs.add("the binding's own credentials");
        }
        return needs;
    }

    @Override
    public Optional<String> lacks(BrokerRecord record, List<String> needs) {
        return records.fits(record)
                ? Route.super.lacks(record, needs)
                : Optional.of("a max.request.size as large as the sender's");
    }

    @Override
    public int provision() {
        int count = partitionCount;
        int present =
                count > 0 && binding().properties().isPartitioned() ? topics.partitionCount(ownDestination()) : -1;
        if (present < 0) {
            count = topics.provision(ownDestination());
        } else if (present > 0) {
            // Only a dynamic binding follows new partitions, but every one must leave those that are gone.
            count = partitions != null ? present : Math.min(count, present);
        }
        partitionCount = count;
        if (partitions != null) {
            partitions.setPartitionCount(count);
        }
        return count;
    }

    @Override
    public boolean provisionsAhead() {
        return cdc.capture() || Route.super.provisionsAhead();
    }

    /** A direct send learns of new partitions when its producer's metadata expires, which may be set to be sooner. */
    @Override
    public Optional<Duration> reprovisionInterval() {
        long maxAge = Long.parseLong(binding.producerConfig()
                .getOrDefault(ProducerConfig.METADATA_MAX_AGE_CONFIG, Long.MAX_VALUE)
                .toString()
                .strip());
        return Optional.of(Duration.ofMillis(Math.max(1000, Math.min(maxAge, RECOUNT.toMillis()))))
                .filter(interval -> binding().properties().isPartitioned());
    }

    @Override
    public boolean servesCdc() {
        return cdc.capture();
    }

    @Override
    public Sender sender() {
        return sender;
    }

    @Override
    public String describe() {
        if (sender.pipelines()) {
            return cdc.enabled()
                    ? "by CDC"
                    : "pipelined" + (settings.isExactlyOnce(ownDestination()) ? ", exactly once" : "");
        }
        return "one message at a time per group, because it has a custom partitioner";
    }

    static KafkaRoute of(Delivery delivery) {
        return (KafkaRoute) delivery.route();
    }

    KafkaRecords records() {
        return records;
    }

    Topics topics() {
        return topics;
    }

    Observers observers() {
        return observers;
    }
}
