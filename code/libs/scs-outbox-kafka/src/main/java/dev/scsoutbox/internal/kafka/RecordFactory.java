package dev.scsoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold.Reason;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.stream.binder.BinderHeaders;
import org.springframework.cloud.stream.binder.HeaderMode;
import org.springframework.cloud.stream.binder.kafka.common.BinderHeaderMapper;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.integration.kafka.support.KafkaIntegrationHeaders;
import org.springframework.kafka.support.KafkaHeaderMapper;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.KafkaNull;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHeaders;
import org.springframework.util.ObjectUtils;

/** Builds the record that the binder's handler would, from a message whose key has been evaluated. */
final class RecordFactory {

    /** It is stateless, and costs a JSON mapper to make. */
    private static final BinderHeaderMapper DEFAULT_MAPPER = new BinderHeaderMapper();

    private final KafkaBinding binding;
    private final boolean partitioned;
    private final BiConsumer<MessageHeaders, Headers> headerMapping;

    RecordFactory(KafkaBinding binding) {
        this.binding = binding;
        this.partitioned = binding.output().properties().isPartitioned();
        this.headerMapping = headerMapping(binding);
    }

    /** Adds the outbox's two headers, whatever the binding's header patterns and mode say. */
    static void identify(Headers headers, UUID id, String destination) {
        headers.add(OutboxMessage.ID_HEADER, id.toString().getBytes(UTF_8))
                .add(OutboxMessage.DESTINATION_HEADER, destination.getBytes(UTF_8));
    }

    static void trace(Headers headers, Map<String, String> traceHeaders) {
        traceHeaders.forEach((name, value) -> headers.add(name, value.getBytes(UTF_8)));
    }

    /** {@code fallback} gives the partition, by topic and key, of a record that names none. */
    ProducerRecord<Object, Object> create(
            Message<?> message,
            UUID id,
            String destination,
            BiFunction<String, @Nullable Object, @Nullable Integer> fallback) {
        try {
            return build(message, id, destination, fallback);
        } catch (IllegalArgumentException | ConversionException e) {
            throw SendFailure.of(
                    Reason.REFUSED,
                    "Its record can't be built. A partition must be an Integer and a timestamp a Long, neither negative",
                    e);
        }
    }

    private ProducerRecord<Object, Object> build(
            Message<?> message,
            UUID id,
            String destination,
            BiFunction<String, @Nullable Object, @Nullable Integer> fallback) {
        MessageHeaders source = message.getHeaders();
        Headers headers = new RecordHeaders();
        headerMapping.accept(source, headers);
        if (Boolean.TRUE.equals(source.get(KafkaIntegrationHeaders.FLUSH))) {
            headers.remove(KafkaIntegrationHeaders.FLUSH);
        }
        if (source.containsKey(KafkaIntegrationHeaders.FUTURE_TOKEN)) {
            headers.remove(KafkaIntegrationHeaders.FUTURE_TOKEN);
        }
        identify(headers, id, destination);
        // The original's rows name the binding's destination even where the header overrides it.
        String topic = requireNonNullElse(binding.topicFromHeader(message), destination);
        Object key = source.get(KafkaHeaders.KEY);
        Integer partition = partitioned
                ? DefaultConversionService.getSharedInstance()
                        .convert(source.get(BinderHeaders.PARTITION_HEADER), Integer.class)
                : source.get(KafkaHeaders.PARTITION, Integer.class);
        return new ProducerRecord<>(
                topic,
                partition != null ? partition : fallback.apply(topic, key),
                source.get(KafkaHeaders.TIMESTAMP, Long.class),
                key,
                message.getPayload() instanceof KafkaNull ? null : message.getPayload(),
                headers);
    }

    private static BiConsumer<MessageHeaders, Headers> headerMapping(KafkaBinding binding) {
        HeaderMode mode = binding.output().properties().getHeaderMode();
        if (mode != null && mode != HeaderMode.headers) {
            return (source, target) -> {};
        }
        KafkaHeaderMapper custom = binding.customHeaderMapper();
        if (custom != null) {
            return (source, target) -> {
                custom.fromHeaders(source, target);
                BinderHeaderMapper.removeNeverHeaders(target);
            };
        }
        String[] patterns = binding.extension().getHeaderPatterns();
        BinderHeaderMapper mapper = ObjectUtils.isEmpty(patterns)
                ? DEFAULT_MAPPER
                : new BinderHeaderMapper(BinderHeaderMapper.addNeverHeaderPatterns(List.of(patterns)));
        return new HeaderShapes(mapper)::fromHeaders;
    }
}
