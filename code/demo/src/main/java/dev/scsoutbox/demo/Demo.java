package dev.scsoutbox.demo;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.demo.OrderService.OrderPlaced;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.TopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.Assert;
import org.springframework.util.function.ThrowingSupplier;
import tools.jackson.databind.json.JsonMapper;

/** Tells the story, and fails if what the broker holds differs from it. */
public final class Demo {

    private final KafkaBroker broker;
    private final OrderService orders;
    private final JdbcClient jdbc;
    private final List<OrderPlaced> committed = new ArrayList<>();
    private int shown;

    private Demo(KafkaBroker broker, ApplicationContext application) {
        this.broker = broker;
        this.orders = application.getBean(OrderService.class);
        this.jdbc = application.getBean(JdbcClient.class);
    }

    public static void main(String[] args) {
        // The broker is logging already, and Boot would reset Logback under it.
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        System.out.println("\nStarting a Kafka broker, and an order service on H2.");
        if (List.of(args).contains("--serve")) {
            LiveDemo.serve(new KafkaBroker().start());
            return;
        }
        try (KafkaBroker broker = new KafkaBroker().start();
                ConfigurableApplicationContext application = SpringApplication.run(
                        OrderApplication.class, "--spring.cloud.stream.kafka.binder.brokers=" + broker.address())) {
            new Demo(broker, application).tell();
        }
    }

    private void tell() {
        System.out.println("\n1. An order commits, and its message arrives.");
        place(1, "teapot");
        showArrivals();

        System.out.println("\n2. An order sends its message and then rolls back. The message never leaves.");
        place(2, "a name that is too long for its column");
        Assert.state(committed.size() == 1, "The second order should have failed");
        showArrivals();

        System.out.println("\n3. The broker stops. Orders keep committing.");
        broker.stop();
        place(3, "kettle");
        place(4, "cups");
        place(5, "saucers");
        Assert.state(waiting() == 3, "Three messages should be waiting");
        System.out.println("   outbox    3 messages are waiting");

        System.out.println("\n4. The broker returns. They all arrive, in order.");
        broker.start();
        showArrivals();

        System.out.println("\n5. Kafka gets an order a second time. The stock service's inbox ignores it.");
        repeatTheFirstOrder();

        System.out.printf(
                "%nChecked: the %d committed orders arrived in order, and each was reserved once.%n", committed.size());
    }

    private void place(int id, String item) {
        long start = System.nanoTime();
        try {
            orders.place(id, item);
            committed.add(new OrderPlaced(id, item));
            System.out.printf(
                    "   database  order %d committed in %d ms%n", id, (System.nanoTime() - start) / 1_000_000);
        } catch (DataIntegrityViolationException e) {
            System.out.printf("   database  order %d rolled back%n", id);
        }
    }

    private void showArrivals() {
        await().atMost(Duration.ofMinutes(2)).until(() -> waiting() == 0);
        List<OrderPlaced> arrived = new ArrayList<>();
        try (TopicReader reader = new TopicReader(broker, "orders")) {
            reader.readNew(record -> arrived.add(JsonMapper.shared().readValue(record.value(), OrderPlaced.class)));
        }
        Assert.state(arrived.equals(committed), () -> "Kafka holds " + arrived + ", not " + committed);
        if (arrived.size() == shown) {
            System.out.println("   kafka     nothing new, and the outbox is empty");
        }
        arrived.subList(shown, arrived.size())
                .forEach(order -> System.out.printf("   kafka     order %d, %s%n", order.id(), order.item()));
        shown = arrived.size();
    }

    private void repeatTheFirstOrder() {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (TopicReader reader = new TopicReader(broker, "orders");
                var producer = new KafkaProducer<>(
                        Map.<String, Object>of("bootstrap.servers", broker.address()),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            reader.readNew(records::add);
            ConsumerRecord<byte[], byte[]> first = records.get(0);
            ThrowingSupplier.of(producer.send(
                            new ProducerRecord<>("orders", 0, first.key(), first.value(), first.headers()))::get)
                    .get();
        }
        System.out.println("   kafka     order 1 again, with the same id");
        place(6, "spoons");
        List<Integer> reserved = await().atMost(Duration.ofMinutes(2))
                .until(
                        () -> jdbc.sql("SELECT order_id FROM reservations")
                                .query((row, number) -> row.getInt(1))
                                .list(),
                        ids -> ids.contains(6));
        Assert.state(
                reserved.equals(committed.stream().map(OrderPlaced::id).toList()),
                () -> "The reservations are " + reserved);
        System.out.println("   stock     reserved once for each of the orders " + reserved);
    }

    private int waiting() {
        return jdbc.sql("SELECT count(*) FROM SCS_OUTBOX").query(Integer.class).single();
    }
}
