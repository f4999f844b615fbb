package dev.scsoutbox.benchmark;

import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.TopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.util.function.SingletonSupplier;

/** Kafka topics, with 8 partitions between them or one each. */
final class Topics implements Sink {

    private static final AtomicInteger COUNTER = new AtomicInteger();

    private final KafkaBroker broker;
    private final Proxy proxy;
    private final String prefix = "bench-" + COUNTER.incrementAndGet() + "-";
    private final List<String> names = new ArrayList<>();
    private final Supplier<TopicReader> reader;

    Topics(Servers servers) {
        this.broker = servers.kafka();
        this.proxy = servers.kafkaProxy();
        this.reader = SingletonSupplier.of(this::newReader);
    }

    TopicReader newReader() {
        return new TopicReader(broker, names.toArray(String[]::new));
    }

    /** The setting that puts the broker this far from an application. */
    String at(Duration distance) {
        return "kafka.binder.brokers=" + proxy.delay(distance).address();
    }

    String brokers() {
        return broker.address();
    }

    @Override
    public void create(int destinations) {
        IntStream.range(0, destinations).forEach(number -> names.add(prefix + number));
        broker.createTopics(names, Math.max(1, 8 / destinations), Map.of());
    }

    @Override
    public String destination(int number) {
        return names.get(number);
    }

    @Override
    public Map<String, Object> properties() {
        return Map.of(
                "spring.cloud.stream.default-binder", "kafka", "spring.cloud.stream.kafka.binder.brokers", brokers());
    }

    @Override
    public long size() {
        return reader.get().size();
    }

    @Override
    public void read(Consumer<byte[]> values) {
        reader.get().readNew(record -> values.accept(record.value()));
    }

    @Override
    public void close() {
        reader.get().close();
        broker.deleteTopics(names);
    }
}
