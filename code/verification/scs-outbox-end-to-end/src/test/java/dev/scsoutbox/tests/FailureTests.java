package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.publish.GroupingKey;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.SqlServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/** What a refused record, a hanging destination and an absent broker hold up, and what they don't. */
class FailureTests extends EndToEnd {

    private static final String BY_KEY = "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY";
    private static final String TOO_LARGE = " ".repeat(30_000);
    private static final Map<String, String> SMALL_RECORDS = Map.of("max.message.bytes", "20000");

    @ParameterizedTest
    @CsvSource({"out,false", "out,true", "undeclared,false"})
    void aRefusedRecordIsNeverOvertakenAndHoldsNoOtherDestination(
            String binding, boolean withAnErrorChannel, CapturedOutput log) {
        String name = binding.equals("out") ? binding : topic;
        String other = newTopic();
        KAFKA.createTopic(topic, 1, SMALL_RECORDS);
        App app = app().with("stream.bindings.out.producer.error-channel-enabled=" + withAnErrorChannel)
                .start();
        List<Message<byte[]>> messages = numbers(1500).stream()
                .map(number -> MessageBuilder.fromMessage(
                                keyed("hunter2", number.equals("700") ? number + TOO_LARGE + "hunter2" : number))
                        .setHeader("note", "hunter2")
                        .build())
                .toList();
        app.commitAll(name, messages);
        awaitPending(800);
        String refused = store().ids().get(0);
        await().until(() -> log.getAll().contains("on attempt 3"));
        app.commit(other, "passes");
        awaitValues(other, "passes");
        assertThat(values(topic).stream().distinct()).isEqualTo(numbers(700));

        KAFKA.configureTopic(topic, "max.message.bytes", "1000000");
        assertThat(drained(topic).stream().distinct().map(value -> value.split(" ", 2)[0]))
                .isEqualTo(numbers(1500));
        assertThat(log.getAll())
                .contains(refused, topic, "RecordTooLargeException")
                .doesNotContain("hunter2", "104, 117, 110");
    }

    @Test
    void findsTheOneRecordForWhichTheBrokerRefusesAWholeBatch(CapturedOutput log) {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        App app = app().with(BY_KEY).start();
        app.commit("out", keyed("a", "0"), "keyless", keyed("b", "1"), "behind it", keyed("a", "2"));
        awaitPending(2);
        assertThat(values(topic)).isEqualTo(numbers(3));
        assertThat(log).doesNotContain("is unreachable");

        KAFKA.configureTopic(topic, "cleanup.policy", "delete");
        assertThat(drained(topic)).containsExactly("0", "1", "2", "keyless", "behind it");
    }

    @Test
    void drainsToATopicWhoseLimitIsBelowTheBatchSizeAndRepeatsNothing() {
        App app = app().start();
        for (int round = 0; round < 10; round++) {
            String name = newTopic();
            KAFKA.createTopic(name, 1, Map.of("max.message.bytes", "1000"));
            app.commitAll(name, numbers(300));

            assertThat(drained(name)).isEqualTo(numbers(300));
        }
    }

    @Test
    void keylessMessagesKeepTheirOrderOnEveryPartitionAcrossARetry() {
        KAFKA.createTopic(topic, 4, Map.of("max.message.bytes", "300000"));
        app().start()
                .commitAll(
                        "out",
                        numbers(2000).stream()
                                .map(number -> number.equals("100") ? number + " ".repeat(400_000) : number)
                                .toList());
        await().until(() -> store().holds() == 1);
        KAFKA.configureTopic(topic, "max.message.bytes", "1000000");

        assertThat(Set.copyOf(drained(topic))).isEqualTo(Set.copyOf(numbers(2000)));
        assertThat(records(topic).stream().collect(Collectors.groupingBy(ConsumerRecord::partition)))
                .hasSize(4)
                .allSatisfy((partition, records) -> assertThat(records.stream()
                                .map(record -> Integer.valueOf(value(record)))
                                .distinct()
                                .toList())
                        .isSorted());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kafka.bindings.second.producer.compression-type=none",
                "kafka.bindings.second.producer.compression-type=gzip",
                "stream.bindings.second.producer.error-channel-enabled=true"
            })
    void twoBindingsToOneDestinationAreOneGroup(String setting) {
        App app = app().binding("second", topic).with(setting).start();
        Random random = new Random(3);
        app.inTransaction(() ->
                numbers(1000).forEach(number -> app.send(random.nextBoolean() ? "out" : "second", number)));

        assertThat(drained(topic)).isEqualTo(numbers(1000));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCustomKeyHoldsItsGroupAndAChangeOfStrategyKeepsTheOrder(boolean withAnErrorChannel) {
        KAFKA.createTopic(topic, 1, SMALL_RECORDS);
        GroupingKeyGenerator byTenant =
                values -> GroupingKey.of((String) values.getMessageHeaders().get("tenant"));
        String sender = "stream.bindings.out.producer.error-channel-enabled=" + withAnErrorChannel;
        App app = app().with(sender, "scs-outbox.publishing.grouping-strategy=custom-grouping-key")
                .bean("generator", GroupingKeyGenerator.class, byTenant)
                .start();
        app.commitAll(
                "out",
                IntStream.range(0, 200)
                        .mapToObj(i -> MessageBuilder.withPayload((i + (i == 20 ? TOO_LARGE : "")).getBytes(UTF_8))
                                .setHeader("tenant", "t" + i % 20)
                                .build())
                        .toList());
        awaitPending(9);
        app.close();

        app().with(sender).start().commit("out", "200");
        await().until(() -> ((SqlStore) store())
                .jdbc()
                .queryForList("SELECT STRATEGY FROM SCS_OUTBOX_HOLD", String.class)
                .equals(List.of("DESTINATION")));
        assertThat(store().pending()).isEqualTo(10);
        KAFKA.configureTopic(topic, "max.message.bytes", "1000000");

        assertThat(drained(topic).stream()
                        .distinct()
                        .map(Integer::valueOf)
                        .collect(Collectors.groupingBy(number -> number % 20)))
                .hasSize(20)
                .allSatisfy((tenant, numbers) -> assertThat(numbers).isSorted().hasSize(tenant == 0 ? 11 : 10));
    }

    @Test
    void aGeneratorThatThrowsHoldsTheDestination(CapturedOutput log) {
        AtomicBoolean broken = new AtomicBoolean(true);
        GroupingKeyGenerator generator = values -> {
            String key = new String((byte[]) values.getMessageHeaders().get(KafkaHeaders.KEY), UTF_8);
            Assert.state(!broken.get() || !key.equals("hunter2"), key);
            return GroupingKey.of(key);
        };
        App app = app().with("scs-outbox.publishing.grouping-strategy=CUSTOM_GROUPING_KEY")
                .bean("generator", GroupingKeyGenerator.class, generator)
                .start();
        app.commit("out", keyed("a", "0"), keyed("hunter2", "1"), keyed("b", "2"));
        await().until(() -> log.getAll().contains("on attempt 2"));
        assertThat(values(topic)).containsExactly("0");

        broken.set(false);
        assertThat(drained(topic)).isEqualTo(numbers(3));
        assertThat(log).doesNotContain("hunter2");
    }

    @Test
    void manyHeldKeysLogTenLinesAndDrainEvenIfTheirHoldsAreDeleted(CapturedOutput log) {
        KAFKA.createTopic(topic, 1, SMALL_RECORDS);
        App app = app().with(
                        BY_KEY,
                        "scs-outbox.publishing.retry.initial-delay=10m",
                        "scs-outbox.publishing.retry.max-delay=10m")
                .start();
        app.commitAll(
                "out",
                numbers(40).stream()
                        .map(number -> keyed(number, number + TOO_LARGE))
                        .toList());
        await().until(() -> store().holds() == 40);
        app.commit("out", keyed("free", "free"));
        awaitValues(topic, "free");
        assertThat(log.getAll().lines().filter(line -> line.contains("is refused")))
                .hasSize(10);

        KAFKA.configureTopic(topic, "max.message.bytes", "1000000");
        await().until(() -> {
            store().deleteHolds();
            return store().pending() == 0;
        });
        assertThat(values(topic)).hasSize(41);
    }

    @Test
    void aPartitionThatDoesNotExistHoldsOnlyItsKey() {
        App app = app().with(BY_KEY).start();
        app.commit(
                "out",
                MessageBuilder.fromMessage(keyed("a", "lost"))
                        .setHeader(KafkaHeaders.PARTITION, 9)
                        .build(),
                keyed("b", "passes"));

        awaitValues(topic, "passes");
        awaitPending(1);
    }

    @Test
    void aHangingBinderDelaysNoOther() throws IOException {
        KafkaBroker absent = closing(new KafkaBroker());
        // It takes connections and never answers.
        ServerSocket silent = closing(
                new ServerSocket(URI.create("//" + absent.address()).getPort(), 50, InetAddress.getLoopbackAddress()));
        App app = app().with(
                        "stream.binders.kafka.type=kafka",
                        "stream.binders.absent.type=kafka",
                        "stream.binders.absent.environment.spring.cloud.stream.kafka.binder.brokers="
                                + absent.address())
                .start();
        app.inTransaction(() ->
                numbers(3).forEach(number -> app.bridge().send("hanging" + number, "absent", number.getBytes(UTF_8))));
        for (String number : numbers(3)) {
            app.commit("out", number);
            await().atMost(Duration.ofSeconds(25)).until(() -> values(topic).contains(number));
        }

        silent.close();
        absent.start();
        awaitPending(0);
        numbers(3)
                .forEach(number -> assertThat(records(absent, "hanging" + number))
                        .extracting(EndToEnd::value)
                        .containsExactly(number));
    }

    @Test
    void transactionsCommitWhileTheBrokerIsDownFromTheStart() throws Exception {
        KafkaBroker broker = closing(new KafkaBroker());
        App app = app().with(
                        "kafka.binder.brokers=" + broker.address(),
                        "spring.datasource.hikari.maximum-pool-size=3",
                        "stream.output-bindings=declared;partitioned",
                        "stream.bindings.partitioned.producer.partition-key-expression=1")
                .start();
        Future<Throwable> partitioned =
                CompletableFuture.supplyAsync(() -> catchThrowable(() -> app.commit("partitioned", "refused")));
        // The broker starts only after these return, so they can't have waited for it.
        List<String> bindings = List.of("out", "declared", "undeclared");
        numbers(20).forEach(number -> bindings.forEach(binding -> app.commit(binding, number)));
        assertThat(store().pending()).isEqualTo(60);
        assertThat(partitioned.get()).hasMessageContainingAll("partition count", "5 seconds");

        broker.start();
        await().ignoreExceptions().untilAsserted(() -> app.commit("partitioned", "accepted"));
        awaitPending(0);
        Stream.of(topic, "declared", "undeclared")
                .forEach(name -> assertThat(records(broker, name))
                        .extracting(EndToEnd::value)
                        .isEqualTo(numbers(20)));
        assertThat(records(broker, "partitioned")).extracting(EndToEnd::value).containsExactly("accepted");
    }

    @Test
    void aFailedDeleteIsRepeatedAndTheMessageIsNot(CapturedOutput log) {
        App app = app().start();
        JdbcTemplate jdbc = ((SqlStore) store()).jdbc();
        jdbc.execute("CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no deletes''; END'");
        jdbc.execute("CREATE TRIGGER refuse BEFORE DELETE ON SCS_OUTBOX EXECUTE FUNCTION refuse()");
        app.commitAll("out", numbers(5));
        await().until(() -> StringUtils.countOccurrencesOf(log.getAll(), "failed and will try again") >= 3);
        jdbc.execute("DROP TRIGGER refuse ON SCS_OUTBOX");

        assertThat(drained(topic)).isEqualTo(numbers(5));
    }

    @Test
    void aTransactionalBinderPublishesOnlyWhatKafkaHasCommitted() {
        KAFKA.createTopic(topic, 1, SMALL_RECORDS);
        App app = app().with(
                        "kafka.binder.transaction.transaction-id-prefix=" + topic + "-",
                        "kafka.binder.transaction.producer.configuration.acks=all")
                .start();
        app.begin(() -> app.send("out", "rolled back")).close();
        app.commit("out", "0", "1" + TOO_LARGE, "2");
        await().until(() -> store().holds() == 1);
        assertThat(values(topic)).containsExactly("0");

        KAFKA.configureTopic(topic, "max.message.bytes", "1000000");
        awaitPending(0);
        awaitValues(topic, "0", "1", "2");
    }

    /** Fails as Spring Kafka's serializer for Jackson 2 does. */
    public static class Jackson2Serializer implements Serializer<Object> {
        @Override
        public byte[] serialize(String topic, Object value) {
            try {
                return new ObjectMapper().writeValueAsBytes(value);
            } catch (IOException e) {
                throw new SerializationException(e);
            }
        }
    }

    @Test
    void aValueThatJackson2CannotMapHoldsOnlyItsKey() {
        App app = app().with(
                        "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY",
                        "stream.bindings.out.producer.use-native-encoding=true",
                        "scs-outbox.kafka.late-serializers=" + Jackson2Serializer.class.getName(),
                        "spring.kafka.producer.value-serializer=" + Jackson2Serializer.class.getName())
                .start();

        app.commit(
                "out",
                Instant.EPOCH,
                MessageBuilder.withPayload(1)
                        .setHeader(KafkaHeaders.KEY, new byte[1])
                        .build());

        awaitValues(topic, "1");
        awaitPending(1);
    }

    @Test
    void drainsToADistantTopicWhoseLimitIsBelowTheBatchSize() {
        KafkaBroker broker = closing(new KafkaBroker());
        Proxy proxy = closing(Proxy.before(broker).delay(Duration.ofMillis(40)));
        broker.start().createTopic(topic, 1, Map.of("max.message.bytes", "50000"));

        app().with("kafka.binder.brokers=" + proxy.address()).start().commitAll("out", numbers(3000));

        awaitPending(0);
        assertThat(records(broker, topic)).extracting(EndToEnd::value).isEqualTo(numbers(3000));
    }

    @Test
    void aRefusedTimestampStaysOutOfTheLog(CapturedOutput log) {
        KAFKA.createTopic(topic, 1, Map.of("message.timestamp.before.max.ms", "60000"));

        app().start()
                .commit(
                        "out",
                        MessageBuilder.withPayload(new byte[1])
                                .setHeader(KafkaHeaders.TIMESTAMP, 424242424242L)
                                .build());

        await().until(() -> log.getAll().contains("is refused"));
        assertThat(log).contains("InvalidTimestampException").doesNotContain("424242424242");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aRetriedDeleteSparesNewMessagesThatGotTheSamePositions(SqlServer server, CapturedOutput log) {
        SqlStore store = SqlStore.on(server);
        App app = app(store)
                .with("scs-outbox.publishing.retry.initial-delay=2s", "scs-outbox.publishing.retry.max-delay=2s")
                .start();
        store.jdbc()
                .batchUpdate(
                        store.isPostgres()
                                ? new String[] {
                                    "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END'",
                                    "CREATE TRIGGER refuse BEFORE DELETE ON SCS_OUTBOX EXECUTE FUNCTION refuse()"
                                }
                                : new String[] {
                                    "CREATE TRIGGER refuse BEFORE DELETE ON SCS_OUTBOX FOR EACH ROW SIGNAL SQLSTATE '45000'"
                                });
        app.commitAll("out", numbers(100));
        await().until(() -> log.getAll().contains("failed and will try again"));

        store.jdbc().execute("TRUNCATE SCS_OUTBOX" + (store.isPostgres() ? " RESTART IDENTITY" : ""));
        app.commitAll("out", numbers(200).subList(100, 200));
        store.jdbc().execute("DROP TRIGGER refuse" + (store.isPostgres() ? " ON SCS_OUTBOX" : ""));

        await().until(() -> store.pending() == 0);
        assertThat(values(topic)).isEqualTo(numbers(200));
    }

    /** A refusal closes a producer. One that stayed registered would keep its memory for good. */
    @Test
    void refusalsLeaveNoProducerBehind() throws Exception {
        KAFKA.createTopic(topic, 1, Map.of("max.message.bytes", "2000"));
        MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
        ObjectName producers = new ObjectName("kafka.producer:client-id=*-outbox-*,*");
        Set<ObjectName> before = beans.queryNames(producers, null);
        App app = app().with("scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY")
                .start();
        app.commitAll(
                "out",
                numbers(20).stream().map(key -> keyed(key, " ".repeat(3000))).toList());
        await().until(() -> store().holds() == 20);
        assertThat(beans.queryNames(producers, null)).isNotEqualTo(before);

        app.close();

        assertThat(beans.queryNames(producers, null)).isSubsetOf(before);
    }
}
