package dev.scsoutbox.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.Loopback;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.SpringApplication;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.support.TransactionTemplate;

/** Keeps the order service running, with traffic and one held message, so that the page has something to show. */
final class LiveDemo {

    private static final List<String> ITEMS = List.of("teapot", "kettle", "cups", "saucers");

    private LiveDemo() {}

    static void serve(KafkaBroker broker) {
        // A compacted topic refuses a record without a key.
        broker.createTopic("invoices", 1, Map.of("cleanup.policy", "compact"));
        int port = Loopback.freePort();
        ConfigurableApplicationContext application = SpringApplication.run(
                OrderApplication.class,
                "--spring.cloud.stream.kafka.binder.brokers=" + broker.address(),
                "--spring.profiles.active=serve",
                "--server.port=" + port);
        TransactionTemplate transactions = application.getBean(TransactionTemplate.class);
        StreamBridge bridge = application.getBean(StreamBridge.class);
        transactions.executeWithoutResult(status -> bridge.send("invoices", "An invoice without a key"));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !application
                        .getBean(OutboxOperations.class)
                        .held(ListRequest.FIRST)
                        .isEmpty());
        System.out.printf(
                "%nOrders are flowing, and invoices wait behind one that Kafka refuses. Park it, and watch them drain:%n%n"
                        + "    http://%s:%d/actuator/outboxui%n%nStop with Ctrl+C.%n",
                Loopback.HOST, port);

        for (int id = 1; application.isRunning(); id++) {
            application.getBean(OrderService.class).place(id, ITEMS.get(id % ITEMS.size()));
            Message<String> invoice = MessageBuilder.withPayload("An invoice")
                    .setHeader(KafkaHeaders.KEY, ("order-" + id).getBytes(UTF_8))
                    .build();
            transactions.executeWithoutResult(status -> bridge.send("invoices", invoice));
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
    }
}
