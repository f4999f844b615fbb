package dev.scsoutbox.benchmark;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import dev.scsoutbox.servers.RabbitBroker;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.springframework.util.function.ThrowingSupplier;

/** One RabbitMQ exchange, and a durable queue that gets all its messages. */
final class Queues implements Sink {

    private final RabbitBroker broker;
    private final String name = "bench-" + UUID.randomUUID();
    private final Connection connection;
    private final Channel channel;

    Queues(RabbitBroker broker) {
        this.broker = broker;
        this.connection = broker.connect();
        this.channel = ThrowingSupplier.of(connection::createChannel).get();
    }

    @Override
    public void create(int destinations) {
        broker.subscribe(name, Map.of());
    }

    @Override
    public String destination(int number) {
        return name;
    }

    @Override
    public Map<String, Object> properties() {
        Map<String, Object> properties = new HashMap<>(broker.properties());
        properties.put("spring.cloud.stream.default-binder", "rabbit");
        return properties;
    }

    @Override
    public long size() {
        return ThrowingSupplier.of(() -> channel.messageCount(name)).get();
    }

    @Override
    public void read(Consumer<byte[]> values) {
        broker.take(name).forEach(message -> values.accept(message.getBody()));
    }

    @Override
    public void close() {
        broker.call(own -> own.queueDelete(name));
        connection.abort();
    }
}
