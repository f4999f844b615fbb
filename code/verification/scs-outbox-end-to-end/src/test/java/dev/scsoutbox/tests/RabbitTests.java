package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.publish.GroupingKey;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.serialization.SerializationEngine;
import dev.scsoutbox.servers.RabbitBroker;
import dev.scsoutbox.servers.Technology;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.amqp.core.MessageDeliveryMode;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.cloud.stream.config.ProducerMessageHandlerCustomizer;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.amqp.outbound.AmqpOutboundEndpoint;
import org.springframework.integration.amqp.support.NackedAmqpMessageException;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHandler;
import org.springframework.messaging.SubscribableChannel;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.Assert;
import org.springframework.util.ObjectUtils;

/** Sends to a real RabbitMQ broker. */
class RabbitTests extends EndToEnd {

    private static final String BY_KEY = "scs-outbox.publishing.grouping-strategy=CUSTOM_GROUPING_KEY";
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private static RabbitBroker rabbit;

    @BeforeAll
    static void startBroker() {
        rabbit = new RabbitBroker().start();
    }

    @AfterAll
    static void stopBroker() {
        rabbit.close();
    }

    @Override
    App.Builder app() {
        GroupingKeyGenerator byKey = values ->
                GroupingKey.of(String.valueOf(values.getMessageHeaders().get("key")));
        return super.app()
                .using(Technology.RABBIT)
                .with(rabbit.properties())
                .with("stream.default-binder=rabbit")
                .bean("byKey", GroupingKeyGenerator.class, byKey);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void messagesEqualThoseOfDirectSendsWhateverThePublishersSettings(long seed) {
        Map<String, List<String>> cases = new LinkedHashMap<>();
        cases.put("plain", List.of());
        cases.put("prefixed", List.of("rabbit.prefix=acme."));
        cases.put("byHeader", List.of("rabbit.routing-key-expression=headers.key"));
        cases.put(
                "byThread",
                List.of("rabbit.routing-key-expression=@tenant.get()", "rabbit.delay-expression=headers.count"));
        cases.put("byPayload", List.of("rabbit.routing-key-expression=payload.length", "rabbit.delay-expression=7"));
        cases.put("partitioned", List.of("partition-key-expression=headers.count", "partition-count=3"));
        cases.put(
                "both",
                List.of(
                        "partition-key-expression=headers.count",
                        "partition-count=3",
                        "rabbit.routing-key-expression=headers.count > 0 ? 'some' : 'none'"));
        cases.put(
                "filtered",
                List.of("rabbit.header-patterns=!scs*,key", "rabbit.compress=true", "rabbit.transacted=true"));
        cases.put("native", List.of("use-native-encoding=true", "rabbit.delivery-mode=NON_PERSISTENT"));
        App.Builder builder = app().bean("tenant", ThreadLocal.class, TENANT);
        cases.forEach((name, settings) -> {
            configure(builder, name, settings);
            rabbit.subscribe(queue(name), Map.of());
        });
        Consumer<App> sendAll = app -> cases.keySet()
                .forEach(name -> IntStream.range(0, 3).forEach(number -> {
                    TENANT.set("tenant" + number);
                    app.commit(
                            name,
                            MessageBuilder.withPayload(name.equals("native") ? (Object) "text" : new byte[number])
                                    .copyHeaders(Map.of(
                                            "key",
                                            "k" + number,
                                            "count",
                                            (long) number,
                                            "bytes",
                                            new byte[] {1, 2},
                                            "when",
                                            Date.from(Instant.EPOCH),
                                            "list",
                                            List.of(1, "a"),
                                            "priority",
                                            3,
                                            AmqpHeaders.CORRELATION_ID,
                                            "c",
                                            AmqpHeaders.DELIVERY_MODE,
                                            MessageDeliveryMode.PERSISTENT,
                                            "scs-outbox-id",
                                            "inherited"))
                                    .build());
                }));

        try (App direct = builder.with("scs-outbox.enabled=false").start()) {
            sendAll.accept(direct);
        }
        Map<String, List<Map<String, Object>>> expected = new HashMap<>();
        cases.keySet()
                .forEach(name -> expected.put(
                        name,
                        rabbit.take(queue(name)).stream()
                                .map(RabbitTests::describe)
                                .toList()));
        try (App capturing =
                builder.with("scs-outbox.enabled=true").captureOnly().start()) {
            sendAll.accept(capturing);
        }
        List<String> ids = new ArrayList<>(store().ids());
        // The publisher's bindings have each other's settings, or don't exist.
        List<List<String>> drawn = new ArrayList<>(cases.values());
        Collections.shuffle(drawn, new Random(seed));
        App.Builder publisher = app().bean("tenant", ThreadLocal.class, TENANT);
        cases.keySet().stream().skip(seed % 3).forEach(name -> configure(publisher, name, drawn.remove(0)));
        publisher.start();
        awaitPending(0);
        for (String name : cases.keySet()) {
            List<Delivery> messages = rabbit.take(queue(name));
            assertThat(messages).as(name).hasSize(3).map(RabbitTests::describe).isEqualTo(expected.get(name));
            for (Delivery message : messages) {
                assertThat(message.getProperties().getHeaders().get("scs-outbox-id"))
                        .hasToString(ids.remove(0));
                assertThat(message.getProperties().getHeaders().get("scs-outbox-destination"))
                        .hasToString(queue(name));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "simple", "correlated"})
    void holdsMessagesUntilAQueueIsBound(String confirms, CapturedOutput log) {
        boolean correlated = confirms.equals("correlated");
        App app = app().with(
                        "spring.rabbitmq.publisher-confirm-type=" + confirms,
                        "spring.rabbitmq.publisher-returns=" + correlated,
                        "stream.bindings.out.producer.error-channel-enabled=" + correlated,
                        "stream.rabbit.bindings.out.producer.batching-enabled=true",
                        "stream.rabbit.bindings.out.producer.header-patterns=!scs*,*")
                .start();
        app.commitAll("out", messages(20, 1));
        await().until(() -> log.getAll().contains("on attempt 2"));
        assertThat(store().pending()).isEqualTo(20);

        rabbit.subscribe(topic, Map.of());
        awaitPending(0);
        assertThat(take()).isEqualTo(IntStream.range(0, 20).boxed().toList());
        assertThat(log)
                .contains("required-groups", "scs-outbox.rabbit.drop-unroutable")
                .doesNotContain("hunter2");
    }

    @Test
    void aFailedSendReachesTheBindingsErrorChannelWhichClosesQuietly(CapturedOutput log) {
        App app = app().with(
                        "spring.rabbitmq.publisher-confirm-type=correlated",
                        "spring.rabbitmq.publisher-returns=true",
                        "stream.bindings.out.producer.error-channel-enabled=true",
                        "stream.bindings.out.producer.required-groups=g")
                .start();
        List<Object> errors = new CopyOnWriteArrayList<>();
        app.context()
                .getBean("errorChannel", SubscribableChannel.class)
                .subscribe(error -> errors.add(error.getPayload()));
        app.commit("out", "0");
        awaitPending(0);

        rabbit.call(channel -> channel.exchangeDelete(topic));
        app.commit("out", "1");

        await().untilAsserted(() -> assertThat(errors).hasAtLeastOneElementOfType(NackedAmqpMessageException.class));
        awaitPending(0);
        app.close();
        assertThat(log).doesNotContain("while unbinding");
    }

    static class Stamping {
        @Bean
        ProducerMessageHandlerCustomizer<MessageHandler> stamp() {
            return (handler, destination) -> ((AmqpOutboundEndpoint) handler)
                    .getRabbitTemplate()
                    .addBeforePublishPostProcessors(message -> {
                        message.getMessageProperties()
                                .getHeaders()
                                .merge("tenant", String.valueOf(TENANT.get()), (first, second) -> "twice");
                        return message;
                    });
        }
    }

    @Test
    void aScheduledMessageGoesOutWithoutItsHeaders() {
        rabbit.subscribe(topic, Map.of());
        app().start().commit("out", ScheduleSuite.later("0", Instant.now().plusSeconds(1), "a"));

        assertThat(await().until(() -> rabbit.take(topic), taken -> !taken.isEmpty())
                        .get(0)
                        .getProperties()
                        .getHeaders())
                .containsKey("scs-outbox-id")
                .doesNotContainKeys(OutboxMessage.DELIVER_AT_HEADER, OutboxMessage.NAME_HEADER);
    }

    @Test
    void aPostProcessorRunsOnceInTheCaller() {
        rabbit.subscribe(topic, Map.of());
        TENANT.set("acme");

        app().source(Stamping.class).start().commit("out", "0");

        awaitPending(0);
        assertThat(rabbit.take(topic).get(0).getProperties().getHeaders().get("tenant"))
                .hasToString("acme");
    }

    @Test
    void theApplicationsOwnEngineStoresANativePayload() {
        rabbit.subscribe(topic, Map.of());
        App app = app().bean("engine", SerializationEngine.class, new MigrationTests.Reversing())
                .with("stream.bindings.out.producer.use-native-encoding=true", "scs-outbox.publishing.paused=true")
                .start();

        app.inTransaction(() -> app.bridge().send("out", "12"));

        assertThat(((SqlStore) store()).jdbc().queryForObject("SELECT PAYLOAD FROM SCS_OUTBOX", byte[].class))
                .asString(UTF_8)
                .isEqualTo("21");
        app.refresh("scs-outbox.publishing.paused", "false");
        awaitPending(0);
        assertThat(take()).containsExactly(12);
    }

    @Test
    void theTwoCuresForAMissingQueueWork() {
        App app = app().with(
                        "stream.bindings.out.producer.required-groups=g",
                        "scs-outbox.rabbit.drop-unroutable= other , " + topic + "-unheard")
                .start();
        app.commit("out", "kept");
        app.commit(topic + "-unheard", "dropped");
        awaitPending(0);
        assertThat(rabbit.take(topic + ".g")).hasSize(1);
    }

    @Test
    void aFullQueueLosesAndReordersNothing() {
        rabbit.subscribe(topic, Map.of("x-max-length", 70, "x-overflow", "reject-publish"));
        app().with(BY_KEY, "scs-outbox.publishing.retry.max-attempts=1").start().commitAll("out", messages(300, 10));
        await().until(() -> store().holds() > 0);

        List<Integer> arrived = new ArrayList<>();
        await().until(() -> {
            boolean drained = store().pending() == 0;
            arrived.addAll(take());
            return drained;
        });
        assertFirstDeliveriesInOrder(arrived, 300, 10);
    }

    @Test
    void aMessageThatRabbitRefusesHoldsOnlyItsGroup(CapturedOutput log) {
        rabbit.subscribe(topic, Map.of());
        App app = app().with(BY_KEY, "stream.rabbit.bindings.out.producer.routing-key-expression=headers.key")
                .start();
        List<Message<byte[]>> messages = new ArrayList<>(messages(9, 3));
        messages.set(
                3,
                MessageBuilder.fromMessage(messages.get(3))
                        .setHeader(AmqpHeaders.EXPIRATION, "hunter2")
                        .build());
        messages.set(
                4,
                MessageBuilder.fromMessage(messages.get(4))
                        .setHeader("huge", "x".repeat(200_000))
                        .build());
        app.commitAll("out", messages);

        awaitPending(4);
        await().until(() -> store().holds() == 2);
        assertThat(take().stream().distinct()).containsExactly(0, 1, 2, 5, 8);
        assertThat(log.getAll().lines().filter(line -> line.contains("hunter2")))
                .isEmpty();
        assertThatThrownBy(() -> app.commit(
                        "out",
                        MessageBuilder.withPayload(new byte[0])
                                .setHeader("key", "k".repeat(256))
                                .build()))
                .hasMessageContaining("routing key is longer");
    }

    @Test
    void declaresADeletedExchangeAgain() {
        App app = app().with("stream.bindings.out.producer.required-groups=g").start();
        app.commit("out", "0");
        awaitPending(0);
        rabbit.call(channel -> channel.exchangeDelete(topic));
        app.commit("out", "1");
        awaitPending(0);
        assertThat(rabbit.take(topic + ".g")).hasSize(2);
    }

    @Test
    void aBrokerKilledInMidDrainLosesAndReordersNothing() {
        rabbit.subscribe(topic, Map.of());
        AtomicInteger published = new AtomicInteger();
        OutboxMessagePublisherInterceptor killer = message -> {
            // The next page is in flight.
            if (published.incrementAndGet() == 1000) {
                rabbit.kill();
            }
        };
        App app = app().with(BY_KEY, "scs-outbox.publishing.batch-size=500")
                .bean("killer", OutboxMessagePublisherInterceptor.class, killer)
                .start();
        app.commitAll("out", messages(4000, 5));
        await().until(() -> store().holds() > 0);
        assertThat(store().pending()).isPositive();

        rabbit.start();
        awaitPending(0);
        assertFirstDeliveriesInOrder(take(), 4000, 5);
    }

    static class Batches {
        @Bean
        Consumer<List<String>> batch(StreamBridge bridge) {
            return texts -> texts.forEach(text -> bridge.send("out", text));
        }
    }

    @Test
    void theInboxTakesDuplicatesOutOfABatch() {
        String input = topic + "-in";
        rabbit.subscribe(topic, Map.of());
        app().source(Batches.class)
                .binding("batch-in-0", input)
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "spring.cloud.function.definition=batch",
                        "stream.bindings.batch-in-0.group=g",
                        "stream.bindings.batch-in-0.consumer.batch-mode=true",
                        "stream.bindings.batch-in-0.content-type=text/plain",
                        "stream.rabbit.bindings.batch-in-0.consumer.enable-batching=true",
                        "stream.rabbit.bindings.batch-in-0.consumer.batch-size=4")
                .start();

        rabbit.call(channel -> {
            for (String id : List.of("1", "2", "1", "3", "3", "4", "2", "5")) {
                channel.basicPublish(
                        input,
                        "",
                        new AMQP.BasicProperties.Builder()
                                .headers(Map.of("scs-outbox-id", id))
                                .build(),
                        id.getBytes(UTF_8));
            }
            return true;
        });

        List<Integer> arrived = new ArrayList<>();
        await().until(() -> arrived.addAll(take()) && arrived.contains(5));
        assertThat(arrived).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void theInboxSkipsADuplicateAndProcessesAMessageThatIsSentBack() {
        String input = topic + "-in";
        App.Builder builder = app().source(InboxTests.Stock.class)
                .binding("reserve-in-0", input)
                .binding("reserve-out-0", topic)
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "spring.cloud.function.definition=reserve",
                        "stream.bindings.reserve-in-0.group=g",
                        "stream.bindings.reserve-in-0.consumer.max-attempts=1",
                        "stream.rabbit.bindings.reserve-in-0.consumer.auto-bind-dlq=true");
        rabbit.subscribe(topic, Map.of());
        App app = builder.start();
        InboxTests.Stock stock = app.bean(InboxTests.Stock.class);
        stock.behaviour = message -> Assert.state(stock.calls.size() > 1, "The first call fails");
        app.commit(input, "7");
        Delivery dead = await().until(() -> rabbit.take(input + ".g.dlq"), taken -> !taken.isEmpty())
                .get(0);

        for (String exchange : List.of("", input)) {
            rabbit.call(channel -> {
                channel.basicPublish(exchange, input + ".g", dead.getProperties(), dead.getBody());
                return true;
            });
        }
        app.commit(input, "8");
        List<Integer> arrived = new ArrayList<>();
        await().until(() -> arrived.addAll(take()) && arrived.contains(8));
        assertThat(arrived).containsExactly(7, 8);
        assertThat(builder.with("stream.rabbit.bindings.reserve-in-0.consumer.acknowledge-mode=manual")
                        .failure())
                .contains("acknowledges RabbitMQ's messages itself", "scs-outbox.inbox.exclusions");
    }

    @Test
    void servesTwoBindersWithEnvironmentsOfTheirOwn() {
        rabbit.subscribe(topic, Map.of());
        App.Builder builder = super.app()
                .with(
                        "stream.binders.kafka.type=kafka",
                        "stream.binders.amqp.type=rabbit",
                        "stream.binders.kafka.environment.spring.cloud.stream.kafka.binder.brokers=" + KAFKA.address());
        rabbit.properties()
                .forEach((name, value) -> builder.with("stream.binders.amqp.environment." + name + "=" + value));
        builder.binding("declared", topic).with("stream.bindings.declared.binder=amqp");
        try (App app = builder.captureOnly().start()) {
            app.inTransaction(() -> {
                app.send("declared", "0");
                app.send("out", "kafka");
                app.bridge().send("out", "amqp", "1".getBytes(UTF_8));
            });
        }
        builder.with("scs-outbox.publishing.enabled=true").start();
        assertThat(drained(topic)).containsExactly("kafka");
        assertThat(take()).containsExactly(0, 1);
    }

    private void configure(App.Builder builder, String name, List<String> settings) {
        builder.binding(name, topic + name);
        settings.forEach(setting -> builder.with(
                setting.startsWith("rabbit.")
                        ? "stream.rabbit.bindings." + name + ".producer." + setting.substring(7)
                        : "stream.bindings." + name + ".producer." + setting));
    }

    private String queue(String name) {
        return (name.equals("prefixed") ? "acme." : "") + topic + name;
    }

    private List<Integer> take() {
        return rabbit.take(topic).stream()
                .map(message -> Integer.valueOf(new String(message.getBody(), UTF_8)))
                .toList();
    }

    private static List<Message<byte[]>> messages(int count, int keys) {
        return IntStream.range(0, count)
                .mapToObj(number -> MessageBuilder.withPayload(("" + number).getBytes(UTF_8))
                        .setHeader("key", "k" + number % keys)
                        .setHeader("note", "hunter2")
                        .build())
                .toList();
    }

    private static void assertFirstDeliveriesInOrder(List<Integer> arrived, int count, int keys) {
        assertThat(arrived.stream().distinct().collect(Collectors.groupingBy(number -> number % keys)))
                .hasSize(keys)
                .allSatisfy((key, numbers) ->
                        assertThat(numbers).hasSize(count / keys).isSorted());
    }

    /** All but the id and the time, which no two sends share, and the outbox's own headers. */
    private static Map<String, Object> describe(Delivery message) {
        Map<String, Object> description = new TreeMap<>();
        message.getProperties()
                .getHeaders()
                .forEach(
                        (name, value) -> description.put(name, value.getClass() + ObjectUtils.nullSafeToString(value)));
        description.keySet().removeAll(Set.of("scs-outbox-id", "scs-outbox-destination"));
        description.put(
                "properties",
                message.getProperties()
                        .builder()
                        .headers(null)
                        .messageId(null)
                        .timestamp(null)
                        .build()
                        .toString());
        description.put("routing key", message.getEnvelope().getRoutingKey());
        description.put("body", Arrays.toString(message.getBody()));
        return description;
    }
}
