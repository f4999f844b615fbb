package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.PrivateChannel;
import dev.scsoutbox.internal.binder.RecordWriter;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.Sender;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** The way from one binding to Kafka. */
final class KafkaRoute implements Route {

    /** Stands in for the id, which has the same length. */
    private static final UUID ANY_ID = new UUID(0, 0);

    private final KafkaBinding binding;
    private final MessageKeys keys;
    private final RecordFactory records;
    private final @Nullable RecordCheck check;
    private final @Nullable RecordWriter writer;
    private final Sender sender;
    private final String description;
    private final Set<String> provisioned = ConcurrentHashMap.newKeySet();

    KafkaRoute(
            KafkaBinding binding,
            MessageKeys keys,
            RecordFactory records,
            @Nullable RecordWriter writer,
            Sender sender,
            String description) {
        this.binding = binding;
        this.keys = keys;
        this.records = records;
        // A customized handler may build any record, and a writer checks its own.
        this.check = binding.hasHandlerCustomizer() || writer != null
                ? null
                : new RecordCheck(binding, RecordSerializers.harmless(binding));
        this.writer = writer;
        this.sender = sender;
        this.description = description;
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
        Message<?> message = keys.apply(sent);
        if (message.getHeaders().containsKey(KafkaHeaders.RECEIVED_KEY)) {
            // It is never sent, and may be of a type that can't be stored.
            message = MessageBuilder.fromMessage(message)
                    .removeHeader(KafkaHeaders.RECEIVED_KEY)
                    .build();
        }
        if (check != null) {
            check.check(records.create(message, ANY_ID, destination(message), (topic, key) -> null));
        }
        return message;
    }

    @Override
    public Message<?> adopt(Message<?> message) {
        return keys.adopt(message);
    }

    @Override
    public String destination(Message<?> message) {
        return requireNonNullElse(binding.topicFromHeader(message), binding().destination());
    }

    @Override
    public int provision() {
        return sender instanceof HandlerSender handler
                ? handler.channel(binding().destination()).partitionCount()
                : provision(binding().destination());
    }

    @Override
    public Optional<RecordWriter> recordWriter() {
        return Optional.ofNullable(writer);
    }

    @Override
    public Sender sender() {
        return sender;
    }

    @Override
    public String describe() {
        return description;
    }

    RecordFactory records() {
        return records;
    }

    void provisionFor(OutboxMessage message) {
        String topic = binding.topicToProvision(message);
        if (!provisioned.contains(topic)) {
            provision(topic);
        }
    }

    /** After an outage the topic may be gone. */
    void forgetProvisioning(OutboxMessage message) {
        provisioned.remove(binding.topicToProvision(message));
    }

    private int provision(String topic) {
        binding.bootstrapServers().requireReachable();
        try (PrivateChannel channel = PrivateChannel.open(binding(), topic)) {
            provisioned.add(topic);
            return channel.partitionCount();
        }
    }
}
