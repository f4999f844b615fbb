package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.AppProcess;
import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.fixtures.Tenants;
import dev.scsoutbox.servers.SqlServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One instance that drains several databases at a distance. Each of the workload's destinations is in one of them. */
record Shards(int count, Duration distance, List<String> settings) implements Contender {

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        List<SqlStore> stores = Stream.generate(() -> SqlStore.on(SqlServer.POSTGRESQL))
                .limit(count)
                .toList();
        List<String> urls = stores.stream().map(store -> store.database().url()).toList();
        Application filler =
                new Application(stores.get(0), sink, settings, builder -> Tenants.configure(builder, urls));
        workload.batches()
                .forEach(numbers -> numbers.stream()
                        .collect(Collectors.groupingBy(number -> workload.destination(number) % count))
                        .forEach((shard, own) -> Tenants.runAs(shard, () -> filler.commit(workload, own))));
        stores.get(0).checkpoint();
        filler.stop();
        Proxy proxy = stores.get(0).newProxy();
        AppProcess relay = Tenants.configure(
                        Application.builder(stores.get(0), sink, settings),
                        urls.stream().map(proxy::inFrontOf).toList())
                .fork(Outbox.JVM)
                .awaitStart();
        proxy.delay(distance);
        return new Drain() {
            @Override
            public void start() {
                relay.tell("resume");
            }

            @Override
            public void finish() {
                await().until(() -> stores.stream().allMatch(store -> store.pending() == 0));
            }

            @Override
            public void close() {
                relay.close();
                proxy.close();
                stores.forEach(Store::close);
            }
        };
    }

    @Override
    public int warmUp(int messages) {
        return messages / 8;
    }
}
