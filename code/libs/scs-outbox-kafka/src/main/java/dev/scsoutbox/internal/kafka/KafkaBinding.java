package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.OutputBinding;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.cloud.stream.binder.AbstractMessageChannelBinder;
import org.springframework.cloud.stream.binder.ExtendedProducerProperties;
import org.springframework.cloud.stream.binder.HeaderMode;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaBinderConfigurationProperties;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaProducerProperties;
import org.springframework.cloud.stream.binder.kafka.utils.BindingUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.support.KafkaHeaderMapper;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.LoggingProducerListener;
import org.springframework.kafka.transaction.KafkaAwareTransactionManager;
import org.springframework.messaging.Message;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * What the Kafka binder would do for one binding, found out without binding it. Some of that the binder keeps to
 * itself, so this is the one class that reads it by reflection.
 */
final class KafkaBinding {

    private final OutputBinding output;
    private final ApplicationContext context;
    private final DirectFieldAccessor binderFields;
    private final ExtendedProducerProperties<KafkaProducerProperties> properties;
    private final ProducerFactory<?, ?> producerFactory;
    private final Map<String, Object> producerConfig;

    @SuppressWarnings("unchecked") // They come from the Kafka binder.
    KafkaBinding(OutputBinding output, ApplicationContext context) {
        this.output = output;
        this.context = context;
        this.binderFields = new DirectFieldAccessor(output.binder());
        this.properties = (ExtendedProducerProperties<KafkaProducerProperties>) output.properties();
        this.producerFactory = findProducerFactory();
        this.producerConfig = producerFactory.getConfigurationProperties();
    }

    OutputBinding output() {
        return output;
    }

    KafkaProducerProperties extension() {
        return properties.getExtension();
    }

    KafkaBinderConfigurationProperties binderProperties() {
        return (KafkaBinderConfigurationProperties)
                requireNonNull(binderFields.getPropertyValue("configurationProperties"));
    }

    /** The factory that a direct send would use, after all customizers. The relay takes no producer from it. */
    ProducerFactory<?, ?> producerFactory() {
        return producerFactory;
    }

    Map<String, Object> producerConfig() {
        return producerConfig;
    }

    BootstrapServers bootstrapServers() {
        return BootstrapServers.of(producerConfig);
    }

    /** The application's own, if it has one. */
    @Nullable
    KafkaHeaderMapper customHeaderMapper() {
        return BindingUtils.getHeaderMapper(context, binderProperties());
    }

    /** The topic that the message's own header chooses, if the binding lets it. */
    @Nullable
    String topicFromHeader(Message<?> message) {
        Object topic = extension().isUseTopicHeader() ? message.getHeaders().get(KafkaHeaders.TOPIC) : null;
        return topic == null || "".equals(topic) ? null : topic.toString();
    }

    /** The binder provisions a binding's own topic, and never one that a header names. */
    String topicToProvision(OutboxMessage message) {
        return topicFromHeader(message) != null ? output.destination() : message.getDestination();
    }

    boolean hasHandlerCustomizer() {
        // Without one, the field holds a lambda of the binder's own.
        Object customizer = binderFields.getPropertyValue("handlerCustomizer");
        return customizer != null && customizer.getClass().getNestHost() != AbstractMessageChannelBinder.class;
    }

    /** They may change a record before it is serialized. */
    boolean hasProducerInterceptors() {
        return !ObjectUtils.isEmpty(producerConfig.get(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG));
    }

    boolean ignoresKeys() {
        return Boolean.parseBoolean(String.valueOf(producerConfig.get(ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG))
                .strip());
    }

    boolean hasOwnProducerListener() {
        Object listener = binderFields.getPropertyValue("producerListener");
        return listener != null && listener.getClass() != LoggingProducerListener.class;
    }

    /** What keeps this binding from being pipelined, if anything does. */
    Optional<String> reasonToUseHandler() {
        Map<String, Boolean> reasons = new LinkedHashMap<>();
        reasons.put("Kafka transactions", producerFactory.transactionCapable());
        reasons.put("a ProducerMessageHandlerCustomizer", hasHandlerCustomizer());
        reasons.put("a ProducerListener", hasOwnProducerListener());
        reasons.put("a record metadata channel", StringUtils.hasText(extension().getRecordMetadataChannel()));
        reasons.put("an error channel", output.handlesErrors());
        reasons.put("embedded headers", properties.getHeaderMode() == HeaderMode.embeddedHeaders);
        reasons.put("dynamic partition updates", properties.isDynamicPartitionUpdatesEnabled());
        // It might put a retry on another partition, behind a later message.
        reasons.put("a custom partitioner", producerConfig.get(ProducerConfig.PARTITIONER_CLASS_CONFIG) != null);
        return reasons.keySet().stream().filter(reasons::get).findFirst();
    }

    private ProducerFactory<?, ?> findProducerFactory() {
        KafkaMessageChannelBinder binder = (KafkaMessageChannelBinder) output.binder();
        String transactionManager = extension().getTransactionManager();
        if (StringUtils.hasText(transactionManager)) {
            return context.getBean(transactionManager, KafkaAwareTransactionManager.class)
                    .getProducerFactory();
        }
        if (binder.getTransactionalProducerFactory() != null) {
            return binder.getTransactionalProducerFactory();
        }
        Method method = requireNonNull(ReflectionUtils.findMethod(
                binder.getClass(),
                "getProducerFactory",
                String.class,
                ExtendedProducerProperties.class,
                String.class,
                String.class));
        ReflectionUtils.makeAccessible(method);
        String topic = output.destination();
        return (ProducerFactory<?, ?>) requireNonNull(
                ReflectionUtils.invokeMethod(method, binder, null, properties, topic + ".producer", topic));
    }
}
