package dev.scsoutbox.internal.kafka;

import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.cloud.stream.binder.AbstractMessageChannelBinder;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.cloud.stream.binder.kafka.provisioning.KafkaTopicProvisioner;
import org.springframework.integration.kafka.outbound.KafkaProducerMessageHandler;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.KafkaNull;

/** What {@link KafkaBinding} and the codec reach by reflection. */
class KafkaHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.proxies().registerJdkProxy(Producer.class);
        hints.reflection()
                .registerType(
                        KafkaMessageChannelBinder.class,
                        MemberCategory.ACCESS_DECLARED_FIELDS,
                        MemberCategory.INVOKE_DECLARED_METHODS)
                .registerType(AbstractMessageChannelBinder.class, MemberCategory.ACCESS_DECLARED_FIELDS)
                .registerType(KafkaTopicProvisioner.class, MemberCategory.INVOKE_DECLARED_METHODS)
                .registerType(KafkaTemplate.class, MemberCategory.ACCESS_DECLARED_FIELDS)
                .registerType(KafkaProducerMessageHandler.class, MemberCategory.INVOKE_DECLARED_METHODS)
                .registerType(KafkaNull.class, MemberCategory.ACCESS_PUBLIC_FIELDS);
    }
}
