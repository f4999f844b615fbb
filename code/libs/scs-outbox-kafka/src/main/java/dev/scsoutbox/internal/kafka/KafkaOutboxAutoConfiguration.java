package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.capture.MessageWriter;
import dev.scsoutbox.internal.cdc.CdcProperties;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxProperties;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.support.converter.RecordMessageConverter;
import org.springframework.util.function.SingletonSupplier;

/** Wires the Kafka senders, where the application has the Kafka binder. */
@AutoConfiguration
@ConditionalOnOutbox
@ConditionalOnClass(KafkaMessageChannelBinder.class)
@EnableConfigurationProperties(KafkaOutboxProperties.class)
@ImportRuntimeHints(KafkaHooks.class)
public final class KafkaOutboxAutoConfiguration {

    @Bean
    @Lazy(false)
    KafkaBinderAdapter outboxKafkaBinderAdapter(
            ApplicationContext context, OutboxProperties properties, KafkaOutboxProperties kafka, CdcProperties cdc) {
        return new KafkaBinderAdapter(context, properties, kafka, cdc);
    }

    /**
     * This template is injected only by its qualifier, so Boot still makes its own. The route, the producer factory and
     * the writer are looked up at the first send.
     */
    @Bean(name = OutboxKafkaTemplate.NAME, defaultCandidate = false)
    @Qualifier(OutboxKafkaTemplate.NAME)
    KafkaTemplate<?, ?> outboxKafkaTemplate(
            ObjectProvider<Routes> routes,
            ObjectProvider<ProducerFactory<?, ?>> factories,
            ObjectProvider<MessageWriter> writer,
            ObjectProvider<RecordMessageConverter> converter,
            KafkaOutboxProperties kafka,
            Environment environment) {
        OutboxKafkaTemplate template = new OutboxKafkaTemplate(SingletonSupplier.of(() -> new TemplateCapture(
                routes.getObject().get(kafka.templateBinder(), OutboxKafkaTemplate.NAME),
                factories.getIfUnique(),
                writer.getObject())));
        converter.ifUnique(template::setMessageConverter);
        Binder.get(environment)
                .bind("spring.kafka.template.default-topic", String.class)
                .ifBound(template::setDefaultTopic);
        return template;
    }

    @Bean
    KafkaConsumerHeaders outboxKafkaConsumerHeaders() {
        return new KafkaConsumerHeaders();
    }
}
