package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.operations.MessageKey;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.Loopback;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.IllegalTransactionStateException;

/** The {@code KafkaTemplate} that writes to the outbox. {@link TransparencyTests} compares its records with direct ones. */
class TemplateTests extends EndToEnd {

    record Templates(KafkaTemplate<String, String> boots, KafkaTemplate<String, String> outbox) {}

    static class Injection {

        @Bean
        Templates templates(
                KafkaTemplate<String, String> boots,
                @Qualifier("outboxKafkaTemplate") KafkaTemplate<String, String> outbox) {
            return new Templates(boots, outbox);
        }
    }

    @Override
    App.Builder app() {
        return super.app()
                .source(Injection.class)
                .with(
                        "spring.kafka.bootstrap-servers=" + KAFKA.address(),
                        "spring.kafka.producer.key-serializer=" + StringSerializer.class.getName(),
                        "spring.kafka.producer.value-serializer=" + StringSerializer.class.getName());
    }

    @Test
    void itsSendsAreAtomicAndInOrderWithTheBridgesAndSurviveARestart() {
        try (App app = app().captureOnly()
                .with(
                        "spring.kafka.template.default-topic=" + topic,
                        "stream.bindings.out.producer.use-native-encoding=true")
                .start()) {
            KafkaTemplate<String, String> template = app.bean(Templates.class).outbox();
            app.begin(() -> template.send(topic, "rolled back").join()).close();
            app.inTransaction(() -> {
                assertThat(template.send(topic, "a", "0")
                                .getNow(null)
                                .getRecordMetadata()
                                .hasOffset())
                        .isFalse();
                app.send(
                        "out",
                        MessageBuilder.withPayload("1")
                                .setHeader(KafkaHeaders.KEY, "a")
                                .build());
                template.sendDefault("a", "2").join();
                template.send(MessageBuilder.withPayload("later")
                                .setHeader(
                                        OutboxMessage.DELIVER_AT_HEADER,
                                        Instant.now().plusSeconds(1))
                                .build())
                        .join();
            });
            assertThat(app.bean(OutboxOperations.class)
                            .find(MessageKey.of(topic, "a"))
                            .messages())
                    .hasSize(3);

            app.begin(() -> app.bean(Templates.class)
                            .boots()
                            .send(topic, "direct")
                            .join())
                    .close();
            assertThat(values(topic)).containsExactly("direct");
        }

        app().with("scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY").start();
        awaitValues(topic, "direct", "0", "1", "2", "later");
        assertThat(records(topic).get(4).headers().toString()).doesNotContain("deliver-at");
        assertThat(records("outboxKafkaTemplate")).isEmpty();
    }

    @Test
    void theBrokerCreatesItsTopicAndItsInterceptorsRunInTheCaller() {
        App app = app().with("spring.kafka.producer.properties.interceptor.classes="
                        + TransparencyTests.TenantInterceptor.class.getName())
                .start();
        String undeclared = newTopic();
        try (var ignored = MDC.putCloseable("tenant", "acme")) {
            app.inTransaction(() -> app.bean(Templates.class)
                    .outbox()
                    .send(new ProducerRecord<>(
                            undeclared,
                            null,
                            "a",
                            "0",
                            List.of(new RecordHeader("scs-outbox-id", "inherited".getBytes(UTF_8)))))
                    .join());
        }

        assertThat(drained(undeclared)).containsExactly("0");
        assertThat(records(undeclared).get(0).headers())
                .extracting(Header::key)
                .containsExactly("tenant", "scs-outbox-id", "scs-outbox-destination");
        assertThat(header(records(undeclared).get(0), "tenant")).isEqualTo("acme");
    }

    @Test
    void refusesWhatItCannotKeep() {
        KafkaTemplate<String, String> template =
                app().start().bean(Templates.class).outbox();
        assertThatThrownBy(() -> template.send(topic, "hunter2").join())
                .hasCauseInstanceOf(IllegalTransactionStateException.class)
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> template.executeInTransaction(operations -> true))
                .hasMessageContaining("has none of Kafka's");

        Map.of(
                        "spring.kafka.bootstrap-servers=" + Loopback.HOST + ":" + Loopback.freePort(),
                        "other brokers",
                        "spring.kafka.producer.properties.partitioner.class="
                                + TransparencyTests.ByLength.class.getName(),
                        "custom partitioner")
                .forEach((setting, text) -> {
                    App app = app().captureOnly().with(setting).start();
                    assertThatThrownBy(() -> app.inTransaction(() -> app.bean(Templates.class)
                                    .outbox()
                                    .send(topic, "0")
                                    .join()))
                            .hasMessageContaining(text);
                });
        assertThat(store().pending()).isZero();
    }
}
