package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.ConnectCluster;
import dev.scsoutbox.servers.Slot;
import dev.scsoutbox.servers.SqlServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The outbox in CDC mode, with the shipped connector file. A backlog from while the connector was stopped is read by its
 * snapshot, and one from while it was paused, from the log.
 */
record Cdc(Supplier<ConnectCluster> workers, boolean fromTheLog) implements Contender, LiveContender {

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        Running running = new Running(sink);
        workers.get().tell(running.slot.name(), fromTheLog ? "pause" : "stop");
        await().until(() -> !workers.get()
                .task(running.slot.name())
                .path("state")
                .asString("")
                .equals("RUNNING"));
        running.slot.awaitStreaming(fromTheLog);
        running.application.fill(workload);
        return new Drain() {
            @Override
            public void start() {
                workers.get().tell(running.slot.name(), "resume");
            }

            @Override
            public void finish() {
                await().atMost(Duration.ofMinutes(1)).until(running.application::isDrained);
            }

            @Override
            public void close() {
                running.close();
            }
        };
    }

    @Override
    public Live start(Workload workload, Sink sink) {
        Running running = new Running(sink);
        return new Live(
                running.application.bean(TransactionTemplate.class),
                number -> running.application.send(workload, number),
                running::close);
    }

    @Override
    public boolean keepsOrder() {
        return true;
    }

    private final class Running {
        final Slot slot;
        final Application application;

        Running(Sink sink) {
            SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
            this.slot = Slot.in(store.database());
            this.application = new Application(
                    store,
                    sink,
                    List.of(
                            "scs-outbox.publishing.paused=false",
                            "scs-outbox.cdc.enabled=true",
                            "scs-outbox.cdc.slot-name=" + slot.name()));
            workers.get().createForOutbox(slot.name(), store.database());
            slot.awaitStreaming(true);
        }

        void close() {
            workers.get().delete(slot.name());
            slot.drop();
            application.close();
        }
    }
}
