package dev.scsoutbox.benchmark;

import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.RabbitBroker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.util.function.ThrowingConsumer;

/** The brokers, each started when a row first needs it. */
final class Servers implements AutoCloseable {

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final Supplier<KafkaBroker> unstarted = lazily(KafkaBroker::new);
    private final Supplier<Proxy> kafkaProxy = lazily(() -> Proxy.before(unstarted.get()));
    private final Supplier<KafkaBroker> kafka = SingletonSupplier.of(() -> {
        kafkaProxy();
        return unstarted.get().start();
    });
    private final Supplier<RabbitBroker> rabbit = lazily(() -> new RabbitBroker().start());

    KafkaBroker kafka() {
        return kafka.get();
    }

    Proxy kafkaProxy() {
        return kafkaProxy.get();
    }

    RabbitBroker rabbit() {
        return rabbit.get();
    }

    /** For anything else that should last as long as the benchmark. */
    <T extends AutoCloseable> Supplier<T> lazily(Supplier<T> starter) {
        return SingletonSupplier.of(() -> {
            T resource = starter.get();
            started.push(resource);
            return resource;
        });
    }

    @Override
    public void close() {
        started.forEach(ThrowingConsumer.of(AutoCloseable::close));
    }
}
