package dev.scsoutbox.benchmark;

import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.SqlServer;
import org.springframework.jdbc.core.JdbcTemplate;

/** The outbox, while a snapshot from before the backlog keeps PostgreSQL from tidying any deleted row. */
final class OldSnapshot implements Contender {

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
        // Dropping the database ends this connection.
        JdbcTemplate reader = new JdbcTemplate(store.connect());
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        Drain drain = new Outbox(() -> store).prepare(workload, sink);
        return new Drain() {
            @Override
            public void start() {
                drain.start();
            }

            @Override
            public void finish() {
                drain.finish();
                reader.execute("COMMIT");
            }

            @Override
            public void close() {
                drain.close();
            }
        };
    }
}
