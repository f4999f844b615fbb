package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Finisher;
import dev.scsoutbox.internal.binder.Leeway;
import dev.scsoutbox.internal.codec.BrokerRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.context.ApplicationContext;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.PatternMatchUtils;

/** Makes one binding's messages into Kafka's records. */
final class KafkaFinisher implements Finisher {

    private static final String[] CREDENTIALS = {"security.protocol", "sasl.*", "ssl.*"};

    private final KafkaBinding binding;
    private final MessageKeys keys;
    private final Partitioning partitioning;
    private final RecordBuilder builder;
    private final KafkaRecords records;
    private final KafkaOutboxProperties settings;

    /** Whether the binding connects in another way than its binder does. */
    private final boolean hasCredentials;

    KafkaFinisher(
            KafkaBinding binding,
            Partitioning partitioning,
            KafkaRecords records,
            KafkaOutboxProperties settings,
            ApplicationContext context) {
        this.binding = binding;
        this.keys = new MessageKeys(binding, context);
        this.partitioning = partitioning;
        this.builder = new RecordBuilder(binding, context);
        this.records = records;
        this.settings = settings;
        this.hasCredentials = binding.extension().getConfiguration().keySet().stream()
                .anyMatch(name -> PatternMatchUtils.simpleMatch(CREDENTIALS, name));
    }

    @Override
    public Optional<UnaryOperator<Message<?>>> firstStep() {
        return keys.firstStep();
    }

    @Override
    public Message<?> prepare(Message<?> sent) {
        Message<?> message = keys.apply(partitioning.correct(sent));
        // The received key is never sent and may be large, so it isn't stored.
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
    public Optional<String> chosenDestination(Message<?> message) {
        return Optional.ofNullable(binding.topicFromHeader(message));
    }

    @Override
    public char protocol() {
        return KafkaRecords.PROTOCOL;
    }

    @Override
    public BrokerRecord finish(OutboxMessage message, Leeway leeway) {
        return records.finish(builder.build(message), leeway);
    }

    @Override
    public List<String> needs(BrokerRecord record) {
        List<String> needs = records.needs(record);
        // An instance without this setting would publish the record without the exactly-once guarantee.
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
                ? Finisher.super.lacks(record, needs)
                : Optional.of("a max.request.size as large as the sender's");
    }

    /**
     * A record has properties only if Kafka's default partitioning would choose the wrong partition for it, so it then
     * needs the relay.
     */
    @Override
    public boolean needsNoRelay(BrokerRecord record) {
        return needs(record).isEmpty() && record.properties().length == 0;
    }
}
