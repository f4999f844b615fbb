package dev.scsoutbox.benchmark;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.fixtures.AppProcess;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.SqlServer;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.util.Assert;

/** The outbox with scheduled messages, in PostgreSQL. */
final class Scheduling {

    private Scheduling() {}

    /** Stores that have so many messages scheduled for tomorrow, half of them named. */
    static Supplier<Store> withLater(int messages) {
        return () -> {
            SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
            new ResourceDatabasePopulator(new ClassPathResource("dev/scsoutbox/jdbc/schema-postgresql.sql"))
                    .execute(requireNonNull(store.jdbc().getDataSource()));
            store.jdbc().update("""
        INSERT INTO SCS_OUTBOX_LATER (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, DUE_AT, NAME)
        SELECT lpad(n::text, 36, '0'), 'later', now(), 'later', repeat('h', 170), repeat('p', 256)::bytea, now() + interval '1 day' + n * interval '1 ms', CASE WHEN n % 2 = 0 THEN 'n' || n END
        FROM generate_series(1, ?) n""", messages);
            store.jdbc().execute("VACUUM ANALYZE SCS_OUTBOX_LATER");
            store.checkpoint();
            return store;
        };
    }

    /** A backlog that is written by real sends, and then scheduled for one moment. The relay begins cold, as in a drain. */
    static Contender dueTogether() {
        return (workload, sink) -> {
            SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
            Application filler = new Application(store, sink, List.of());
            filler.fill(workload);
            filler.stop();
            store.jdbc().execute("""
        INSERT INTO SCS_OUTBOX_LATER (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, DUE_AT)
        SELECT ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, now() + interval '20 s' FROM SCS_OUTBOX ORDER BY SEQ;
        TRUNCATE SCS_OUTBOX""");
            store.checkpoint();
            AppProcess relay = Application.builder(store, sink, List.of("scs-outbox.publishing.paused=false"))
                    .fork(Outbox.JVM)
                    .awaitStart();
            Assert.state(sink.size() == 0, "The messages fell due before the relay had started");
            return new Contender.Drain() {
                @Override
                public void start() {}

                @Override
                public void close() {
                    relay.close();
                    store.close();
                }
            };
        };
    }
}
