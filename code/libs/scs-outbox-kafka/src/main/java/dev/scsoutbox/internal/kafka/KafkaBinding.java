package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.binder.OutputBinding;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.stream.binder.AbstractMessageChannelBinder;
import org.springframework.cloud.stream.binder.ExtendedProducerProperties;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaBinderConfigurationProperties;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaProducerProperties;
import org.springframework.cloud.stream.binder.kafka.provisioning.KafkaTopicProvisioner;
import org.springframework.cloud.stream.binder.kafka.utils.BindingUtils;
import org.springframework.cloud.stream.config.ProducerMessageHandlerCustomizer;
import org.springframework.context.ApplicationContext;
import org.springframework.integration.kafka.outbound.KafkaProducerMessageHandler;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.support.KafkaHeaderMapper;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.LoggingProducerListener;
import org.springframework.kafka.support.ProducerListener;
import org.springframework.kafka.transaction.KafkaAwareTransactionManager;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHandler;
import org.springframework.util.ObjectUtils;
import org.springframework.util.StringUtils;

/**
 * What the Kafka binder would do for one binding, found out without binding it. Some of that is private to the binder,
 * and is read through {@link KafkaHooks}.
 */
final class KafkaBinding {

    private final OutputBinding output;
    private final ApplicationContext context;

    private final ExtendedProducerProperties<KafkaProducerProperties> properties;
    private final ProducerFactory<?, ?> producerFactory;
    private final Map<String, Object> producerConfig;

    @SuppressWarnings("unchecked") // They come from the Kafka binder.
    KafkaBinding(OutputBinding output, ApplicationContext context) {
        this.output = output;
        this.context = context;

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
        return (KafkaBinderConfigurationProperties) requireNonNull(KafkaHooks.SETTINGS.get(output.binder()));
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

    /** The application's own header mapper, if it has one. */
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

    boolean hasHandlerCustomizer() {
        // If the application has no customizer, the field holds the binder's default lambda.
        Object customizer = KafkaHooks.HANDLER_CUSTOMIZER.get(output.binder());
        return customizer != null && customizer.getClass().getNestHost() != AbstractMessageChannelBinder.class;
    }

    static boolean ignoresKeys(Map<String, Object> producerConfig) {
        return Boolean.parseBoolean(String.valueOf(producerConfig.get(ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG))
                .strip());
    }

    /**
     * The application's listener. Null if the binder has only the default listener, which would log keys and payloads.
     */
    @Nullable
    ProducerListener<byte[], byte[]> ownProducerListener() {
        return ownListener(KafkaHooks.BINDERS_LISTENER.get(output.binder()));
    }

    static @Nullable ProducerListener<byte[], byte[]> listenerOf(KafkaTemplate<?, ?> template) {
        return ownListener(KafkaHooks.TEMPLATES_LISTENER.get(template));
    }

    @SuppressWarnings("unchecked") // The binder declares it so.
    private static @Nullable ProducerListener<byte[], byte[]> ownListener(@Nullable Object listener) {
        return listener != null && listener.getClass() != LoggingProducerListener.class
                ? (ProducerListener<byte[], byte[]>) listener
                : null;
    }

    static @Nullable MessageChannel successChannelOf(KafkaProducerMessageHandler<?, ?> handler) {
        return (MessageChannel) KafkaHooks.SUCCESS_CHANNEL.call(handler);
    }

    /** Lets the application's {@code ProducerMessageHandlerCustomizer} change a handler. */
    @SuppressWarnings("unchecked") // It is written for this binder's handlers.
    void customize(MessageHandler handler) {
        ((ProducerMessageHandlerCustomizer<MessageHandler>)
                        requireNonNull(KafkaHooks.HANDLER_CUSTOMIZER.get(output.binder())))
                .configure(handler, output.destination());
    }

    KafkaTopicProvisioner provisioner() {
        return (KafkaTopicProvisioner) requireNonNull(KafkaHooks.PROVISIONER.get(output.binder()));
    }

    /** Creates the topic, or adds partitions and changes settings, as far as the binder is set to. */
    void provision(AdminClient admin, String topic) {
        KafkaHooks.CREATE_TOPIC.call(
                provisioner(),
                admin,
                topic,
                properties.getPartitionCount(),
                false,
                extension().getTopic());
    }

    String[] headersToEmbed() {
        return (String[]) requireNonNull(KafkaHooks.EMBEDDED_HEADERS.get(output.binder()));
    }

    /** The application's own partitioner class, if it has one. */
    static Optional<Class<?>> partitionerClass(Map<String, Object> producerConfig) {
        String property = ProducerConfig.PARTITIONER_CLASS_CONFIG;
        return Optional.ofNullable(
                (Class<?>) ConfigDef.parseType(property, producerConfig.get(property), ConfigDef.Type.CLASS));
    }

    /** What the binding has that Connect's producer lacks, if anything. */
    Optional<String> obstacleToCdc() {
        Map<String, Boolean> obstacles = new LinkedHashMap<>();
        obstacles.put("Kafka transactions", producerFactory.transactionCapable());
        obstacles.put("a ProducerListener", ownProducerListener() != null);
        obstacles.put(
                "a record metadata channel", StringUtils.hasText(extension().getRecordMetadataChannel()));
        obstacles.put("an error channel", output.handlesErrors());
        obstacles.put("a custom partitioner", partitionerClass(producerConfig).isPresent());
        obstacles.put("partitioner.ignore.keys", ignoresKeys(producerConfig));
        obstacles.put(
                "producer interceptors",
                !ObjectUtils.isEmpty(producerConfig.get(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG)));
        return obstacles.keySet().stream().filter(obstacles::get).findFirst();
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

        String topic = output.destination();
        return (ProducerFactory<?, ?>)
                requireNonNull(KafkaHooks.PRODUCER_FACTORY.call(binder, null, properties, topic + ".producer", topic));
    }
}
