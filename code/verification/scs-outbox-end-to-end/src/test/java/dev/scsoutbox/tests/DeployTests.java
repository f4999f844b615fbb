package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.AppProcess;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.OutboxStatus;
import dev.scsoutbox.servers.Loopback;
import dev.scsoutbox.servers.RabbitBroker;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.servers.TopicReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.ClassUtils;

/** Two versions of an application, each in a JVM of its own, with other classes and other settings. */
class DeployTests extends EndToEnd {

    /** Sends {@code binding count} messages when it is told to. An order has all the fields of the version's own class. */
    static class Shop implements App.Listener {

        @Autowired
        ConfigurableApplicationContext context;

        @Override
        public void told(String line) {
            String[] words = line.split(" ", 2);
            new App(context)
                    .commitAll(
                            words[0],
                            numbers(Integer.parseInt(words[1])).stream()
                                    .map(number -> MessageBuilder.withPayload(payload(words[0], number))
                                            .setHeader("partitionKey", 5)
                                            .setHeader("secret", "hunter2")
                                            .setHeader(KafkaHeaders.KEY, new byte[] {1})
                                            .build())
                                    .toList());
            System.out.println("sent " + line);
        }

        private static List<String> numbers(int count) {
            return IntStream.range(0, count).mapToObj(String::valueOf).toList();
        }

        private static Object payload(String binding, String number) {
            return binding.equals("local") || binding.equals("late") || binding.equals("avro")
                    ? BeanUtils.instantiateClass(ClassUtils.resolveClassName(
                            "com.example.deploy." + (binding.equals("avro") ? "Parcel" : "Order"), null))
                    : number.getBytes(UTF_8);
        }
    }

    /** Stands for a registry's serializer. */
    public static class Late implements Serializer<Object> {
        @Override
        public byte[] serialize(String topic, Object value) {
            return value.toString().getBytes(UTF_8);
        }
    }

    @TempDir
    Path directory;

    private AppProcess start(int version, App.Builder app) {
        return closing(app.fork(
                "-Xmx256m",
                "-cp",
                directory.resolve("v" + version) + File.pathSeparator + System.getProperty("java.class.path")));
    }

    private void compile(int version, String... fields) throws IOException {
        Path home = Files.createDirectories(directory.resolve("v" + version));
        String declared = Stream.of(fields)
                .map(field -> "String %1$s = \"%1$s\";".formatted(field))
                .collect(Collectors.joining());
        String order = """
            package com.example.deploy;
            public class Order implements java.io.Serializable {
                private static final long serialVersionUID = 1;
                %s
                public String toString() { return %s; }
            }""".formatted(declared, String.join(" + ' ' + ", fields));
        String parcel = """
            package com.example.deploy;
            public class Parcel extends org.apache.avro.specific.SpecificRecordBase {
                public static final org.apache.avro.Schema SCHEMA$ = org.apache.avro.SchemaBuilder.record("com.example.deploy.Parcel").fields()%s.endRecord();
                %s
                public org.apache.avro.Schema getSchema() { return SCHEMA$; }
                public Object get(int index) { return new String[] {%s}[index]; }
                public void put(int index, Object value) {}
            }""".formatted(
                Stream.of(fields).map(".optionalString(\"%s\")"::formatted).collect(Collectors.joining()),
                declared,
                String.join(", ", fields));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-d",
                                home.toString(),
                                Files.writeString(home.resolve("Order.java"), order)
                                        .toString(),
                                Files.writeString(home.resolve("Parcel.java"), parcel)
                                        .toString()))
                .isZero();
    }

    private App.Builder version1() {
        App.Builder app = app().source(Shop.class)
                .using(Technology.METRICS)
                .with(
                        "spring.application.name=shop",
                        "stream.binders.kafka.type=kafka",
                        "scs-outbox.serialization.trusted-packages=com.example",
                        "scs-outbox.publishing.retry.max-attempts=1",
                        "scs-outbox.publishing.scheduler.lease=2s");
        for (String binding : List.of("local", "late", "avro")) {
            String producer = "kafka.bindings." + binding + ".producer.configuration.";
            app.binding(binding, topic + binding)
                    .with(
                            "stream.bindings." + binding + ".producer.use-native-encoding=true",
                            producer + "value.serializer=" + Late.class.getName(),
                            producer
                                    + (binding.equals("local")
                                            ? "client.id=local"
                                            : "schema.registry.url=mock://unused"));
        }
        return app;
    }

    private App.Builder version2(RabbitBroker rabbit) {
        App.Builder app = version1()
                .with(
                        "stream.binders.amqp.type=rabbit",
                        "stream.bindings.queued.binder=amqp",
                        "stream.bindings.queued.producer.required-groups=g",
                        "stream.rabbit.bindings.queued.producer.routing-key-expression='new'",
                        "stream.rabbit.bindings.queued.producer.binding-routing-key=new",
                        "stream.bindings.keyed.producer.partition-key-expression=headers.partitionKey",
                        "stream.bindings.keyed.producer.partition-selector-expression=#root",
                        "stream.bindings.keyed.producer.partition-count=4",
                        "kafka.bindings.filtered.producer.header-patterns=!secret,*",
                        "stream.bindings.compacted.producer.partition-count=6",
                        "kafka.bindings.compacted.producer.topic.properties.cleanup.policy=compact");
        rabbit.properties().forEach((name, value) -> app.with("stream.binders.amqp.environment." + name + "=" + value));
        Stream.of("queued", "keyed", "filtered", "compacted").forEach(binding -> app.binding(binding, topic + binding));
        return app;
    }

    private static void send(AppProcess process, String... lines) {
        for (String line : lines) {
            process.tell(line);
            await().failFast(process::requireAlive).until(() -> process.log().contains("sent " + line));
        }
    }

    @Test
    void eachMessageArrivesAsItsSenderMeantItOrWaitsVisibly() throws IOException {
        compile(1, "item");
        compile(2, "item", "discount");
        RabbitBroker rabbit = closing(new RabbitBroker().start());
        AppProcess old = start(1, version1());
        AppProcess canary = start(2, version2(rabbit).captureOnly());
        old.awaitStart();
        canary.awaitStart();
        OutboxOperations operations = app().captureOnly().start().bean(OutboxOperations.class);
        Supplier<List<String>> missing = () -> operations.status().destinations().stream()
                .filter(destination -> destination.pending() > 0)
                .map(OutboxStatus.Destination::missing)
                .toList();

        // A canary of version 2 sends, and version 1 publishes.
        send(canary, "queued 20", "keyed 20", "filtered 1", "compacted 1", "local 1", "late 1", "avro 1");

        await().untilAsserted(() -> assertThat(missing.get())
                .containsExactlyInAnyOrder(
                        "the binder \"amqp\"",
                        "the sender's version of the class com.example.deploy.Order",
                        "the sender's version of the class com.example.deploy.Parcel"));
        assertThat(store().pending()).isEqualTo(22);
        assertThat(records(topic + "queued")).isEmpty();
        assertThat(records(topic + "keyed")).hasSize(20).allMatch(record -> record.partition() == 1);
        assertThat(records(topic + "filtered").get(0).headers().lastHeader("secret"))
                .isNull();
        assertThat(values(topic + "local")).containsExactly("item discount");
        assertThat(records(topic + "compacted")).hasSize(1);
        assertThat(KAFKA.setting(topic + "compacted", "cleanup.policy")).isEqualTo("compact");
        assertThat(closing(new TopicReader(KAFKA, topic + "compacted")).partitions())
                .isEqualTo(6);

        // The deploy goes on, with both versions publishing.
        canary.terminate();
        AppProcess newer = start(2, version2(rabbit)).awaitStart();

        assertThat(drained(topic + "late")).containsExactly("item discount");
        assertThat(values(topic + "avro")).singleElement().asString().contains("discount");
        assertThat(rabbit.take(topic + "queued.g")).hasSize(20);

        // Version 2 is rolled back, and leaves a message behind.
        operations.pause("*");
        send(newer, "late 2");
        newer.terminate();
        send(old, "late 1");
        operations.resume("*");

        await().untilAsserted(() -> assertThat(operations.held(ListRequest.FIRST))
                .extracting(HeldMessage::reason, HeldMessage::attempts)
                .containsExactly(tuple("incompatible", 0)));
        assertThat(store().pending()).isEqualTo(3);
        operations.release(topic + "late");
        assertThat(drained(topic + "late")).containsExactly("item discount", "item", "item", "item");
        assertThat(operations.status().deadLetters()).isZero();
    }

    @Test
    void noInstanceCreatesTheTopicOfABindingThatItLacks() {
        String compacted = newTopic();
        App.Builder newer = app().binding("new", compacted)
                .with("kafka.bindings.new.producer.topic.properties.cleanup.policy=compact");
        // It can't reach the broker, and so leaves the topic uncreated.
        newer.with("kafka.binder.brokers=" + Loopback.HOST + ":" + Loopback.freePort())
                .captureOnly()
                .start()
                .commit("new", keyed("a", "0"));

        App older = app().withActuator()
                .with("management.endpoint.health.show-details=always")
                .start();

        await().untilAsserted(
                        () -> assertThat(older.get("/actuator/health/outbox").getBody())
                                .contains("the binding \\\"new\\\", to create"));
        assertThat(older.get("/actuator/outbox").getBody()).contains("\"missing\":\"the binding");
        assertThat(closing(new TopicReader(KAFKA, compacted)).partitions()).isZero();
        newer.with("kafka.binder.brokers=" + KAFKA.address(), "scs-outbox.publishing.enabled=true")
                .start();
        assertThat(drained(compacted)).containsExactly("0");
        assertThat(KAFKA.setting(compacted, "cleanup.policy")).isEqualTo("compact");
    }

    @ParameterizedTest
    @CsvSource({
        "max.request.size=3000000, max.request.size",
        "security.protocol=PLAINTEXT, own credentials",
        "partitioner.class=org.apache.kafka.clients.producer.RoundRobinPartitioner, the partitioner"
    })
    void aRowWaitsForItsProducersOwnSettings(String setting, String missing) {
        KAFKA.createTopic(topic, 1, Map.of("max.message.bytes", "3000000"));
        App.Builder newer = app().with("kafka.bindings.out.producer.configuration." + setting);
        newer.captureOnly().start().commit("out", new byte[setting.startsWith("max") ? 2_000_000 : 1]);

        OutboxOperations operations =
                app().with("scs-outbox.publishing.retry.max-attempts=1").start().bean(OutboxOperations.class);

        await().untilAsserted(() -> assertThat(operations.status().destinations())
                .singleElement()
                .satisfies(destination -> assertThat(destination.missing()).contains(missing)));
        newer.with("scs-outbox.publishing.enabled=true").start();
        assertThat(drained(topic)).hasSize(1);
    }
}
