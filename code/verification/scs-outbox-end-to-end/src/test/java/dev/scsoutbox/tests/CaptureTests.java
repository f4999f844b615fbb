package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import java.io.File;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.cloud.stream.binding.BindingService;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.channel.QueueChannel;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.serializer.ToStringSerializer;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.ErrorMessage;
import org.springframework.messaging.support.GenericMessage;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.transaction.IllegalTransactionStateException;
import reactor.core.publisher.Flux;
import tools.jackson.databind.ObjectMapper;

/** Which sends are captured, which go directly, and which are refused in the caller. */
class CaptureTests extends EndToEnd {

    private static final String SECRET = "hunter2";

    static class Functions {

        final List<String> consumed = new CopyOnWriteArrayList<>();

        @Bean
        Function<String, String> shout() {
            return text -> text.toUpperCase(Locale.ROOT);
        }

        @Bean
        Function<Message<String>, Message<String>> forward() {
            return message -> MessageBuilder.withPayload("forwarded")
                    .setHeader("spring.cloud.stream.sendto.destination", message.getPayload())
                    .build();
        }

        @Bean
        Supplier<String> tick() {
            Iterator<String> ticks = numbers(2).iterator();
            return () -> ticks.hasNext() ? ticks.next() : null;
        }

        @Bean
        Function<Flux<String>, Flux<String>> reactive() {
            return texts -> texts.map(text -> text + "!");
        }

        @Bean
        Supplier<Flux<String>> reactiveSource() {
            return () -> Flux.just("flowing");
        }

        @Bean
        Consumer<String> consume() {
            return consumed::add;
        }

        @Bean
        QueueChannel plainChannel() {
            return new QueueChannel();
        }
    }

    @Test
    void consumesAndHasFifteenBindings() {
        App.Builder builder = appWithDefaults()
                .source(Functions.class)
                .with("spring.cloud.function.definition=consume", "stream.bindings.consume-in-0.group=g")
                .binding("consume-in-0", topic + "-0");
        numbers(15).forEach(number -> builder.binding("out" + number, topic + "-" + number));
        App app = builder.start();
        for (String round : numbers(3)) {
            numbers(15).forEach(number -> app.commit("out" + number, round));
            app.refresh("unrelated", round);
        }

        awaitPending(0);
        numbers(15).forEach(number -> assertThat(values(topic + "-" + number)).isEqualTo(numbers(3)));
        await().untilAsserted(
                        () -> assertThat(app.bean(Functions.class).consumed).isEqualTo(numbers(3)));
    }

    @Test
    void capturesWhatImperativeFunctionsReturnInATransactionOfItsOwn() {
        String words = newTopic();
        String routes = newTopic();
        String forwarded = newTopic();
        String ticks = newTopic();
        App functions = app().captureOnly()
                .source(Functions.class)
                .with(
                        "spring.cloud.function.definition=shout;tick;forward",
                        "stream.default.group=g",
                        "spring.integration.poller.fixed-delay=20")
                .binding("shout-in-0", words)
                .binding("shout-out-0", topic)
                .binding("forward-in-0", routes)
                .binding("tick-out-0", ticks)
                .with("scs-outbox.bindings.exclusions=regex:" + words + "|" + routes)
                .start();
        functions.send(words, "hello");
        functions.send(routes, forwarded);
        awaitPending(4);
        assertThat(values(topic)).isEmpty();
        assertThatThrownBy(() -> functions.send("shout-out-0", "by hand"))
                .hasCauseInstanceOf(IllegalTransactionStateException.class);

        app().start();
        assertThat(drained(topic)).containsExactly("HELLO");
        assertThat(values(ticks)).isEqualTo(numbers(2));
        assertThat(values(forwarded)).containsExactly("forwarded");
    }

    @Test
    void aFunctionsResultJoinsTheCurrentTransaction() {
        App app = app().source(Functions.class)
                .with("spring.cloud.function.definition=shout")
                .binding("shout-in-0", newTopic())
                .binding("shout-out-0", topic)
                .start();
        MessageChannel input = app.context().getBean("shout-in-0", MessageChannel.class);
        app.begin(() -> input.send(new GenericMessage<>("rolled back"))).close();
        app.inTransaction(() -> input.send(new GenericMessage<>("committed")));

        assertThat(drained(topic)).containsExactly("COMMITTED");
    }

    @Test
    void leavesReactiveOutputsAlone() {
        String input = newTopic();
        String source = newTopic();
        App.Builder builder = app().captureOnly()
                .source(Functions.class)
                .with("spring.cloud.function.definition=reactive;reactiveSource", "stream.default.group=g")
                .binding("reactive-in-0", input)
                .binding("reactive-out-0", topic)
                .binding("reactiveSource-out-0", source)
                .with("scs-outbox.bindings.exclusions=regex:" + input);
        builder.start().send(input, "hello");

        awaitValues(topic, "hello!");
        awaitValues(source, "flowing");
        assertThat(store().pending()).isZero();
        assertThat(builder.with("scs-outbox.bindings.inclusions=reactiveSource-out-0")
                        .failure())
                .contains("scs-outbox.bindings.inclusions", "reactive function", "Remove it");
    }

    @Test
    void neverCapturesErrorsTheBusOrPlainChannels() {
        String bus = newTopic();
        App app = app().captureOnly()
                .source(Functions.class)
                .binding("springCloudBusOutput", bus)
                .with(
                        "spring.cloud.stream.function.autodetect=false",
                        "stream.bindings.out.producer.use-native-encoding=true",
                        "kafka.bindings.out.producer.configuration.value.serializer="
                                + ToStringSerializer.class.getName())
                .start();
        app.send("springCloudBusOutput", "refresh");
        app.send("out", new ErrorMessage(new IllegalStateException("oops")));
        app.send("plainChannel", "local");

        awaitValues(bus, "refresh");
        awaitValues(topic, "java.lang.IllegalStateException: oops");
        assertThat(app.context().getBean("plainChannel", QueueChannel.class).getQueueSize())
                .isOne();
        assertThat(store().pending()).isZero();
    }

    @Test
    void followsInclusionsAndExclusions(CapturedOutput log) {
        App.Builder builder = app().captureOnly()
                .with(
                        "scs-outbox.bindings.inclusions= OUT , Regex: orders-.* ,regex:nothing,",
                        "scs-outbox.bindings.exclusions[0]=orders-direct");
        List<String> names = List.of("orders-new", "orders-direct", "my-orders-new");
        names.forEach(name -> builder.binding(name, topic + name));
        App app = builder.start();
        Stream.concat(names.stream(), Stream.of("out")).forEach(name -> app.commit(name, name));

        assertThat(store().pending()).isEqualTo(2);
        awaitValues(topic + "orders-direct", "orders-direct");
        awaitValues(topic + "my-orders-new", "my-orders-new");
        assertThat(records(topic + "orders-direct").get(0).headers().lastHeader("scs-outbox-id"))
                .isNull();
        assertThat(log).contains("\"nothing\" in scs-outbox.bindings.inclusions matches no declared binding");
    }

    @Test
    void capturesAsynchronousSendsOnTheCallersThread() {
        App app = app().start();
        app.bridge().setAsync(true);
        app.begin(() -> app.send("out", "rolled back")).close();
        app.commit("out", "committed");

        assertThat(drained(topic)).containsExactly("committed");
    }

    @Test
    void refusesInTheCallerWhatCanNeverBePublished(CapturedOutput log) {
        App app = app().with(
                        "scs-outbox.max-message-size=2MB",
                        "stream.bindings.native.producer.use-native-encoding=true",
                        "kafka.bindings.native.producer.configuration.value.serializer="
                                + ToStringSerializer.class.getName(),
                        "kafka.bindings.early.producer.message-key-expression=new String(payload).charAt(99)",
                        "kafka.bindings.late.producer.message-key-expression=T(Integer).parseInt(headers.note)",
                        "scs-outbox.kafka.late-serializers=" + ToStringSerializer.class.getName(),
                        "kafka.bindings.routed.producer.use-topic-header=true")
                .start();

        assertRefused(
                app,
                "out",
                secret().setHeader(KafkaHeaders.KEY, SECRET),
                "java.lang.String",
                "ByteArraySerializer",
                "key.serializer");
        assertRefused(app, "out", MessageBuilder.withPayload(new byte[1_100_000]), "max.request.size");
        assertRefused(
                app, "out", MessageBuilder.withPayload(new byte[2_100_000]), "scs-outbox.max-message-size", "2097152");
        assertRefused(app, "out", secret().setHeader(KafkaHeaders.PARTITION, SECRET), "must be an Integer");

        assertRefused(
                app,
                "native",
                MessageBuilder.withPayload(new File(SECRET)),
                "The payload",
                "java.io.File is not trusted");
        assertRefused(app, "no spaces", secret(), "topic's name is invalid");
        assertRefused(app, "routed", secret().setHeader(KafkaHeaders.TOPIC, SECRET + "!"), "topic's name is invalid");
        assertRefused(app, "early", secret(), "message-key-expression");
        assertRefused(app, "late", secret(), "message-key-expression");
        assertThat(App.textOf(catchThrowable(() -> app.send("out", secret().build()))))
                .doesNotContain(SECRET);

        assertThat(store().pending()).isZero();
        assertThat(log).doesNotContain(SECRET);
    }

    @Test
    void acceptsExactlyTheRecordsThatFitTheProducersLimit() {
        App app = app().with("kafka.bindings.out.producer.configuration.max.request.size=2000")
                .start();
        List<Integer> accepted = IntStream.range(1650, 1750)
                .filter(size -> catchThrowable(() -> app.commit("out", keyed("k", "x".repeat(size)))) == null)
                .boxed()
                .toList();
        assertThat(accepted).hasSizeBetween(1, 99);
        assertThat(drained(topic)).hasSameSizeAs(accepted);

        ConsumerRecord<byte[], byte[]> largest = records(topic).get(accepted.size() - 1);
        Map<String, Object> config = Map.of("bootstrap.servers", KAFKA.address(), "max.request.size", 2000);
        try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            byte[] longer = new byte[largest.value().length + 1];
            assertThatThrownBy(() -> producer.send(
                                    new ProducerRecord<>(topic, null, largest.key(), longer, largest.headers()))
                            .get())
                    .hasCauseInstanceOf(RecordTooLargeException.class);
        }
    }

    private static MessageBuilder<byte[]> secret() {
        return MessageBuilder.withPayload(SECRET.getBytes(UTF_8)).setHeader("note", SECRET);
    }

    /** The transaction commits all the same, so nothing may have been stored. */
    private static void assertRefused(App app, String binding, MessageBuilder<?> message, String... words) {
        app.inTransaction(() -> assertThat(App.textOf(catchThrowable(() -> app.send(binding, message.build()))))
                .contains(words)
                .doesNotContain(SECRET));
    }

    @Test
    void aBindingKeepsItsSettingsWhenStreamEvictsItsChannel() {
        KAFKA.createTopic(topic, 4, Map.of());
        App app = app().with(
                        "stream.bindings.out.content-type=text/plain",
                        "stream.bindings.out.producer.partition-count=4",
                        "stream.bindings.out.producer.partition-key-expression=headers.partitionKey")
                .captureOnly()
                .start();
        Runnable send = () -> app.inTransaction(() -> app.bridge()
                .send(
                        "out",
                        MessageBuilder.withPayload("text")
                                .setHeader("partitionKey", 3)
                                .build()));

        send.run();
        numbers(11)
                .forEach(number -> app.begin(() -> app.send(topic + "-" + number, "evicts"))
                        .close());
        send.run();
        IntStream.range(0, 16)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> app.begin(() -> numbers(200)
                                        .forEach(number -> app.send(
                                                topic + "-" + (Integer.parseInt(number) + 13 * writer) % 200,
                                                "evicts")))
                                .close(),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        send.run();
        app().start();

        assertThat(drained(topic)).containsExactly("text", "text", "text");
        assertThat(records(topic)).allSatisfy(record -> {
            assertThat(header(record, "contentType")).isEqualTo("text/plain");
            assertThat(header(record, "scst_partition")).isEqualTo("3");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCoveredBindingThatReachesARealBinderThrows(boolean async) {
        App app = app().start();
        app.bridge().setAsync(async);
        // As a version of Spring Cloud Stream would that binds without the outbox's BindingService.
        ReflectionTestUtils.setField(
                app.bridge(),
                "bindingService",
                new BindingService(
                        app.bean(BindingServiceProperties.class), app.bean(BinderFactory.class), new ObjectMapper()));

        assertThatThrownBy(() -> app.commit("out", "bypasses"))
                .hasMessageContainingAll("\"out\"", "without the outbox");
        assertThat(values(topic)).isEmpty();
    }
}
