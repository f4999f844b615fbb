package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.AppProcess;
import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.Store;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The outbox as Debezium is run: in a JVM of its own. That is started for the run, so the relay begins cold. */
record Outbox(Supplier<Store> databases, Duration distance, List<String> settings) implements Contender {
    /** Those of Connect's worker. */
    static final String[] JVM = {"-Xms1g", "-Xmx1g", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=4"};

    Outbox(Supplier<Store> databases, String... settings) {
        this(databases, Duration.ZERO, List.of(settings));
    }

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        Store store = databases.get();
        Application filler = new Application(store, sink, settings);
        filler.fill(workload);
        filler.stop();
        Proxy proxy = store.newProxy();
        App.Builder builder = Application.builder(store, sink, settings);
        if (!distance.isZero()) {
            store.configure(builder, proxy::inFrontOf);
            builder.with(((Topics) sink).at(distance));
        }
        AppProcess relay = builder.fork(JVM).awaitStart();
        proxy.delay(distance);
        return new Drain() {
            @Override
            public void start() {
                relay.tell("resume");
            }

            @Override
            public void finish() {
                await().until(() -> store.pending() == 0);
            }

            @Override
            public void close() {
                relay.close();
                proxy.close();
                store.close();
            }
        };
    }

    /** It starts cold whatever came before, so this is only for the servers' sake. */
    @Override
    public int warmUp(int messages) {
        return Math.min(messages, 1_000_000) / 8;
    }
}
