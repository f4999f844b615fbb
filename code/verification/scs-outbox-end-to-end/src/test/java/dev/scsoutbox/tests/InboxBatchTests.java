package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.fixtures.App;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cloud.stream.binding.BindingsLifecycleController;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;

/** The inbox in front of a batch consumer. */
class InboxBatchTests extends EndToEnd {
    static class Batches {
        volatile Consumer<Message<List<String>>> behaviour = batch -> {};

        /** Its effect is a message for each record, with the record's key from the header list. */
        @Bean
        Consumer<Message<List<String>>> batch(StreamBridge bridge) {
            return batch -> {
                List<?> keys = batch.getHeaders().get(KafkaHeaders.RECEIVED_KEY, List.class);
                for (int i = 0; i < keys.size(); i++) {
                    bridge.send(
                            "out",
                            (batch.getPayload().get(i) + new String((byte[]) keys.get(i), UTF_8)).getBytes(UTF_8));
                }
                behaviour.accept(batch);
            };
        }
    }

    private final String input = newTopic();

    private App.Builder batches(App.Builder app) {
        return app.source(Batches.class)
                .binding("batch-in-0", input)
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "spring.cloud.function.definition=batch",
                        "stream.bindings.batch-in-0.group=" + input,
                        "stream.bindings.batch-in-0.content-type=text/plain",
                        "stream.bindings.batch-in-0.consumer.batch-mode=true",
                        "stream.bindings.batch-in-0.consumer.auto-startup=false");
    }

    private static void listen(App app) {
        app.bean(BindingsLifecycleController.class).start("batch-in-0");
    }

    private void produce(String idHeader, String... ids) {
        for (String id : ids) {
            ProducerRecord<byte[], byte[]> record =
                    new ProducerRecord<>(input, 0, id.toUpperCase(Locale.ROOT).getBytes(UTF_8), id.getBytes(UTF_8));
            if (!id.equals("none")) {
                record.headers().add(idHeader, id.getBytes(UTF_8));
            }
            InboxTests.produce(record);
        }
    }

    @ParameterizedTest
    @CsvSource({"JTA, scs-outbox-id", "mariadb, id", "h2, scs-outbox-id", "mongodb, scs-outbox-id"})
    void takesDuplicatesOutOfABatch(String server, String idHeader) {
        App app = batches(appUnder(server))
                .with("scs-outbox.inbox.id-header=" + idHeader)
                .start();
        produce(idHeader, "a", "b", "a", "none", "c");
        listen(app);
        awaitValues(topic, "aA", "bB", "noneNONE", "cC");

        app.bean(BindingsLifecycleController.class).stop("batch-in-0");
        produce(idHeader, "c", "d", "b", "e");
        listen(app);
        awaitValues(topic, "aA", "bB", "noneNONE", "cC", "dD", "eE");
    }

    static Stream<Arguments> rollbacks() {
        return ALL
                ? Stream.of("JDBC", "JDBC_WITHOUT_AUTO_COMMIT", "JPA", "JTA", "MONGODB")
                        .flatMap(manager -> Stream.of(Arguments.of(manager, "BATCH"), Arguments.of(manager, "MANUAL")))
                : Stream.of(Arguments.of("JDBC", "BATCH"), Arguments.of("JPA", "MANUAL"));
    }

    @ParameterizedTest
    @MethodSource("rollbacks")
    void aRollbackCommitsNoOffset(String manager, String ackMode) {
        App app = batches(appUnder(manager))
                .with("kafka.bindings.batch-in-0.consumer.ack-mode=" + ackMode)
                .start();
        AtomicBoolean failed = new AtomicBoolean();
        app.bean(Batches.class).behaviour = batch -> {
            if (batch.getPayload().size() < 3 || failed.getAndSet(true)) {
                return;
            }
            if (ackMode.equals("BATCH")) {
                throw new BatchListenerFailedException("The third", 2);
            }
            batch.getHeaders()
                    .get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class)
                    .nack(2, Duration.ZERO);
        };
        produce("scs-outbox-id", "a", "b", "c");
        listen(app);

        awaitValues(topic, "aA", "bB", "cC");
        assertThat(failed).isTrue();
    }
}
