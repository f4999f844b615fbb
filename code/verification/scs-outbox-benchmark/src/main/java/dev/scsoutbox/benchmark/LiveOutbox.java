package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.SqlServer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.transaction.support.TransactionTemplate;

/** The outbox, perhaps written to by an instance that doesn't hold the lock. */
record LiveOutbox(Supplier<Store> stores, boolean fromAnotherInstance, String... more) implements LiveContender {

    LiveOutbox(boolean fromAnotherInstance, String... more) {
        this(() -> SqlStore.on(SqlServer.POSTGRESQL), fromAnotherInstance, more);
    }

    @Override
    public Live start(Workload workload, Sink sink) {
        Store store = stores.get();
        List<String> settings = Stream.concat(Stream.of("scs-outbox.publishing.paused=false"), Stream.of(more))
                .toList();
        Application first = new Application(store, sink, settings);
        Application second = fromAnotherInstance ? new Application(store, sink, settings) : first;
        // The first message makes its instance the holder, which then stays for as long as there is traffic.
        return new Live(
                second.bean(TransactionTemplate.class),
                number -> {
                    if (number == 0 && fromAnotherInstance) {
                        first.bean(TransactionTemplate.class).executeWithoutResult(status -> first.send(workload, 0));
                        await().until(() -> sink.size() == 1);
                    } else {
                        second.send(workload, number);
                    }
                },
                () -> {
                    second.stop();
                    first.close();
                });
    }

    @Override
    public boolean keepsOrder() {
        return true;
    }
}
