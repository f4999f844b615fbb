package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.hooks.Hook;
import dev.scsoutbox.internal.hooks.Hooks;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.cloud.stream.binder.ExtendedProducerProperties;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaTopicProperties;
import org.springframework.cloud.stream.binder.kafka.provisioning.KafkaTopicProvisioner;
import org.springframework.integration.kafka.outbound.KafkaProducerMessageHandler;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.KafkaNull;

/** What the outbox needs of the Kafka binder's internals. */
final class KafkaHooks implements RuntimeHintsRegistrar {

    static final Hooks ALL = new Hooks();

    static final Hook SETTINGS = ALL.field(KafkaMessageChannelBinder.class, "configurationProperties");
    static final Hook HANDLER_CUSTOMIZER = ALL.field(KafkaMessageChannelBinder.class, "handlerCustomizer");
    static final Hook PROVISIONER = ALL.field(KafkaMessageChannelBinder.class, "provisioningProvider");
    static final Hook EMBEDDED_HEADERS = ALL.field(KafkaMessageChannelBinder.class, "headersToEmbed");
    static final Hook BINDERS_LISTENER = ALL.field(KafkaMessageChannelBinder.class, "producerListener");
    static final Hook TEMPLATES_LISTENER = ALL.field(KafkaTemplate.class, "producerListener");
    static final Hook PRODUCER_FACTORY = ALL.method(
            KafkaMessageChannelBinder.class,
            "getProducerFactory",
            String.class,
            ExtendedProducerProperties.class,
            String.class,
            String.class);
    static final Hook SUCCESS_CHANNEL = ALL.method(KafkaProducerMessageHandler.class, "getSendSuccessChannel");
    static final Hook CREATE_TOPIC = ALL.method(
            KafkaTopicProvisioner.class,
            "createTopic",
            AdminClient.class,
            String.class,
            int.class,
            boolean.class,
            KafkaTopicProperties.class);

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        ALL.register(hints);
        hints.proxies().registerJdkProxy(Producer.class);
        hints.reflection().registerType(KafkaNull.class, MemberCategory.ACCESS_PUBLIC_FIELDS);
    }
}
