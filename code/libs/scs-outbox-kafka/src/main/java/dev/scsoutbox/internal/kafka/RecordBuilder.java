package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.stream.binder.BinderHeaders;
import org.springframework.cloud.stream.binder.EmbeddedHeaderUtils;
import org.springframework.cloud.stream.binder.HeaderMode;
import org.springframework.cloud.stream.binder.MessageValues;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.binder.kafka.common.BinderHeaderMapper;
import org.springframework.context.ApplicationContext;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.integration.expression.FunctionExpression;
import org.springframework.integration.kafka.outbound.KafkaProducerMessageHandler;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.support.KafkaHeaderMapper;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHeaders;
import org.springframework.util.ObjectUtils;

/**
 * Turns a message into a record that is not yet serialized. It sets up a handler as the binder does, lets the
 * application customize it, and gives it a producer that only notes the record. The binder's own handler can't be
 * obtained without contacting the broker.
 */
final class RecordBuilder {

    /** Shared, because it is stateless and each new one would create a JSON mapper. */
    private static final BinderHeaderMapper DEFAULT_MAPPER = new BinderHeaderMapper();

    private static final ThreadLocal<@Nullable ProducerRecord<Object, Object>> HANDED_OVER = new ThreadLocal<>();

    private final KafkaProducerMessageHandler<Object, Object> handler;
    private final String @Nullable [] embeddedHeaders;

    RecordBuilder(KafkaBinding binding, ApplicationContext context) {
        ProducerProperties properties = binding.output().properties();
        this.embeddedHeaders =
                properties.getHeaderMode() == HeaderMode.embeddedHeaders && !properties.isUseNativeEncoding()
                        ? binding.headersToEmbed()
                        : null;
        KafkaTemplate<Object, Object> template = new KafkaTemplate<>(new Recording(binding.producerConfig()));
        template.setApplicationContext(context);
        this.handler = new KafkaProducerMessageHandler<>(template);
        // Rows of InditexTech's scs-outbox name the binding's destination even if the topic header overrides it.
        handler.setTopicExpression(new FunctionExpression<OutboxMessage>(
                message -> requireNonNullElse(binding.topicFromHeader(message), message.getDestination())));
        if (properties.isPartitioned()) {
            handler.setPartitionIdExpression(new FunctionExpression<Message<?>>(
                    message -> DefaultConversionService.getSharedInstance()
                            .convert(message.getHeaders().get(BinderHeaders.PARTITION_HEADER), Integer.class)));
        }
        handler.setHeaderMapper(headerMapper(binding));
        handler.setBeanFactory(context);
        handler.setApplicationContext(context);
        binding.customize(handler);
        // Nothing is sent here, so there is no outcome to wait for.
        handler.setSync(false);
        handler.setLoggingEnabled(false);
        handler.afterPropertiesSet();
    }

    /** Takes a message whose key has been evaluated. */
    ProducerRecord<Object, Object> build(OutboxMessage message) {
        try {
            handler.handleMessage(embeddedHeaders != null ? embed(message, embeddedHeaders) : message);
            return requireNonNull(HANDED_OVER.get());
        } catch (RuntimeException e) {
            throw SendFailure.of(
                    Hold.Reason.REFUSED,
                    "Its record can't be built. A partition must be an Integer and a timestamp a Long, neither negative",
                    e);
        } finally {
            HANDED_OVER.remove();
        }
    }

    private static OutboxMessage embed(OutboxMessage message, String[] names) {
        MessageValues values = new MessageValues(message);
        values.computeIfPresent(MessageHeaders.CONTENT_TYPE, (name, type) -> type.toString());
        return new OutboxMessage(
                message.getId(),
                message.getBindingName(),
                message.getDestination(),
                message.getCapturedAt(),
                values.getHeaders(),
                EmbeddedHeaderUtils.embedHeaders(values, names));
    }

    private static KafkaHeaderMapper headerMapper(KafkaBinding binding) {
        HeaderMode mode = binding.output().properties().getHeaderMode();
        if (mode != null && mode != HeaderMode.headers) {
            return (Outbound) (source, target) -> {};
        }
        KafkaHeaderMapper custom = binding.customHeaderMapper();
        if (custom != null) {
            return (Outbound) (source, target) -> {
                custom.fromHeaders(source, target);
                BinderHeaderMapper.removeNeverHeaders(target);
            };
        }
        String[] patterns = binding.extension().getHeaderPatterns();
        return (Outbound)
                new HeaderShapes(
                                ObjectUtils.isEmpty(patterns)
                                        ? DEFAULT_MAPPER
                                        : new BinderHeaderMapper(
                                                BinderHeaderMapper.addNeverHeaderPatterns(List.of(patterns))))
                        ::fromHeaders;
    }

    /** A mapper for a handler that receives nothing. */
    private interface Outbound extends KafkaHeaderMapper {
        @Override
        default void toHeaders(Headers source, Map<String, Object> target) {
            throw new UnsupportedOperationException("A producer receives nothing");
        }
    }

    private record Recording(Map<String, Object> config) implements ProducerFactory<Object, Object> {

        @SuppressWarnings("unchecked") // The template only sends, flushes and closes.
        private static final Producer<Object, Object> PRODUCER = (Producer<Object, Object>) Proxy.newProxyInstance(
                Producer.class.getClassLoader(), new Class<?>[] {Producer.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("send")) {
                        HANDED_OVER.set((ProducerRecord<Object, Object>) arguments[0]);
                        return new CompletableFuture<>();
                    }
                    return null;
                });

        @Override
        public Producer<Object, Object> createProducer() {
            return PRODUCER;
        }

        @Override
        public Map<String, Object> getConfigurationProperties() {
            return config;
        }
    }
}
