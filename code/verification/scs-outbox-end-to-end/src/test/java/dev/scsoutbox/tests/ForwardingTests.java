package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.servers.Technology;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.r2dbc.spi.ConnectionFactories;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.kstream.KStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaProducerProperties;
import org.springframework.cloud.stream.binding.NewDestinationBindingCallback;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.channel.AbstractMessageChannel;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.messaging.support.ErrorMessage;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** Sends from where the framework, and no caller, would get the exception. */
class ForwardingTests extends EndToEnd {
    static class Forwarders {
        private final ObjectProvider<StreamBridge> bridge;

        Forwarders(ObjectProvider<StreamBridge> bridge) {
            this.bridge = bridge;
        }

        @Bean
        Consumer<byte[]> single() {
            return payload -> bridge.getObject().send("out", payload);
        }

        @Bean
        Consumer<List<byte[]>> batch() {
            return payloads -> payloads.forEach(single());
        }

        @Bean
        Consumer<byte[]> failing() {
            return payload -> {
                throw new IllegalStateException();
            };
        }

        @Bean
        Consumer<ErrorMessage> onError() {
            return error -> single().accept((byte[]) error.getOriginalMessage().getPayload());
        }
    }

    /** Each row under one kind of transaction manager, and in the full matrix under all. */
    static Stream<Arguments> forwarders() {
        List<String> managers =
                List.of("JPA", "MONGODB", "JDBC_WITHOUT_AUTO_COMMIT", "JTA", "JDBC", "JPA_WITHOUT_AUTO_COMMIT");
        List<List<String>> rows = List.of(
                List.of("single", "unused=", "consumer"),
                List.of("batch", "stream.bindings.batch-in-0.consumer.batch-mode=true", "consumer"),
                List.of("failing", "scs-outbox.inbox.enabled=false", "error-handler"),
                List.of("failing", "scs-outbox.inbox.enabled=true", "error-handler"));
        return rows.stream()
                .flatMap(row -> (ALL ? managers : List.of(managers.get(rows.indexOf(row))))
                        .stream().map(manager -> Arguments.of(manager, row.get(0), row.get(1), row.get(2))));
    }

    @ParameterizedTest
    @MethodSource("forwarders")
    void storesWhatIsForwarded(String manager, String function, String setting, String scope, CapturedOutput log) {
        String input = newTopic();
        MeterRegistry meters = new SimpleMeterRegistry();
        String binding = "stream.bindings." + function + "-in-0.";
        App app = appUnder(manager)
                .source(Forwarders.class)
                .bean("meters", MeterRegistry.class, meters)
                .with("spring.cloud.function.definition=" + function, "scs-outbox.metrics.enabled=true", setting)
                .with(
                        binding + "destination=" + input,
                        binding + "group=g",
                        binding + "content-type=application/octet-stream",
                        binding + "error-handler-definition=onError",
                        binding + "consumer.back-off-initial-interval=1",
                        binding + "consumer.back-off-max-interval=2")
                .start();

        numbers(2).forEach(number -> InboxTests.produce(new ProducerRecord<>(input, number.getBytes(UTF_8))));

        awaitValues(topic, "0", "1");
        await().untilAsserted(() -> assertThat(meters.get("outbox.capture.nonatomic")
                        .tag("scope", scope)
                        .counter()
                        .count())
                .isEqualTo(2));
        assertThat(log.getAll()).containsOnlyOnce("It came from the " + scope);
        TransactionTests.assertRefused(app, "There is no transaction", Runnable::run);
    }

    @Test
    void saysThatAReactiveTransactionCannotBeJoined() {
        R2dbcTransactionManager reactive =
                new R2dbcTransactionManager(ConnectionFactories.get("r2dbc:h2:mem:///" + topic));
        App app =
                app().bean("reactive", R2dbcTransactionManager.class, reactive).start();

        TransactionTests.assertRefused(
                app,
                "for blocking applications",
                send -> TransactionalOperator.create(reactive)
                        .transactional(Mono.fromRunnable(send))
                        .block());
    }

    @Test
    void namesAnOutputThatBypassesTheOutbox(CapturedOutput log) {
        app().source(CaptureTests.Functions.class)
                .with("spring.cloud.function.definition=reactive")
                .binding("reactive-in-0", newTopic())
                .start();

        assertThat(log.getAll()).containsOnlyOnce("Binding \"reactive-out-0\" bypasses the outbox");
    }

    static class Streams {
        @Bean
        Function<KStream<byte[], byte[]>, KStream<byte[], byte[]>> passOn() {
            return stream -> stream;
        }
    }

    @Test
    void namesAKafkaStreamsOutputAndLeavesItWorking(CapturedOutput log) {
        String input = newTopic();
        String output = newTopic();
        KAFKA.createTopics(List.of(input, output), 1, Map.of());
        app().using(Technology.KAFKA_STREAMS)
                .source(Streams.class)
                .with(
                        "spring.cloud.function.definition=passOn",
                        "kafka.streams.binder.application-id=" + input,
                        "stream.default-binder=",
                        "kafka.streams.binder.brokers=" + KAFKA.address(),
                        "kafka.streams.binder.configuration.state.dir=target/streams")
                .binding("passOn-in-0", input)
                .binding("passOn-out-0", output)
                .start();

        InboxTests.produce(new ProducerRecord<>(input, "0".getBytes(UTF_8)));

        awaitValues(output, "0");
        assertThat(log.getAll()).containsOnlyOnce("Binding \"passOn-out-0\" bypasses the outbox");
    }

    @Test
    void callsTheBindingCallbackOnce() {
        List<String> calls = new CopyOnWriteArrayList<>();
        NewDestinationBindingCallback<KafkaProducerProperties> callback = (name, channel, properties, extension) -> {
            calls.add(name);
            ((AbstractMessageChannel) channel).addInterceptor(new ChannelInterceptor() {
                @Override
                public Message<?> preSend(Message<?> message, MessageChannel to) {
                    return MessageBuilder.fromMessage(message)
                            .setHeader("seen", name.getBytes(UTF_8))
                            .build();
                }
            });
        };
        App app = app().bean("callback", NewDestinationBindingCallback.class, callback)
                .start();

        app.commit("out", "declared");
        app.commit(topic, "undeclared");

        awaitPending(0);
        assertThat(records(topic)).extracting(record -> header(record, "seen")).containsExactly("out", topic);
        assertThat(calls).containsExactly("out", topic);
    }
}
