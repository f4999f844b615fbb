package dev.scsoutbox.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.Loopback;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.support.TransactionTemplate;

/** Keeps the order service running, with traffic and a message in every state, so that the page has something to show. */
final class LiveDemo {

    private static final List<String> ITEMS = List.of("teapot", "kettle", "cups", "saucers");

    private LiveDemo() {}

    static void serve(KafkaBroker broker) {
        // A compacted topic refuses a record without a key.
        broker.createTopic("invoices", 1, Map.of("cleanup.policy", "compact"));
        broker.createTopic("shipments", 1, Map.of("max.message.bytes", "2000"));
        int port = Loopback.freePort();
        ConfigurableApplicationContext application = SpringApplication.run(
                OrderApplication.class,
                "--spring.cloud.stream.kafka.binder.brokers=" + broker.address(),
                "--spring.profiles.active=serve",
                "--server.port=" + port);
        TransactionTemplate transactions = application.getBean(TransactionTemplate.class);
        StreamBridge bridge = application.getBean(StreamBridge.class);
        OutboxOperations operations = application.getBean(OutboxOperations.class);
        operations.pause("newsletters");
        transactions.executeWithoutResult(status -> {
            bridge.send("invoices", "An invoice without a key");
            IntStream.range(0, 3)
                    .forEach(id -> bridge.send("shipments", keyed("A label that is too large. ".repeat(100), id)));
        });
        for (int parked = 0; parked < 3; parked++) {
            operations.park(
                    await().atMost(Duration.ofMinutes(1))
                            .until(
                                    () -> operations.held(new ListRequest("shipments", null, 1)),
                                    held -> !held.isEmpty())
                            .get(0)
                            .id(),
                    "The label is too large");
        }
        System.out.printf(
                "%nOrders are flowing, and invoices wait behind one that Kafka refuses. Park it, and watch them drain.%nNewsletters are paused. Find or erase the key order-1 in shipments, or replay them:%n%n"
                        + "    http://%s:%d/actuator/outboxui%n%nStop with Ctrl+C.%n",
                Loopback.HOST, port);

        for (int id = 1; application.isRunning(); id++) {
            application.getBean(OrderService.class).place(id, ITEMS.get(id % ITEMS.size()));
            Message<String> note = keyed("A note", id);
            Message<String> reminder = MessageBuilder.fromMessage(note)
                    .setHeader(OutboxMessage.DELIVER_AT_HEADER, Instant.now().plusSeconds(3))
                    .build();
            transactions.executeWithoutResult(status -> bridge.send("reminders", reminder));
            transactions.executeWithoutResult(status -> Stream.of("invoices", "shipments", "newsletters")
                    .forEach(destination -> bridge.send(destination, note)));
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
    }

    private static Message<String> keyed(String text, int order) {
        return MessageBuilder.withPayload(text)
                .setHeader(KafkaHeaders.KEY, ("order-" + order).getBytes(UTF_8))
                .build();
    }
}
