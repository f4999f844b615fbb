package dev.scsoutbox.benchmark;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.SqlServer;
import java.util.List;
import org.springframework.util.Assert;

/** The outbox with its archive on, while retention has a million old rows to delete. */
record Expiring(int oldRows) implements Contender {

    private static final String ARCHIVE = "scs-outbox.publishing.archive.enabled=true";

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
        Application filler = new Application(store, sink, List.of(ARCHIVE));
        Monitoring.fillArchive(filler, oldRows);
        filler.fill(workload);
        filler.stop();
        Application application =
                new Application(store, sink, List.of(ARCHIVE, "scs-outbox.publishing.archive.retention=1d"));
        return new Drain() {
            @Override
            public void start() {
                application.resume();
            }

            @Override
            public void finish() {
                long left = requireNonNull(store.jdbc()
                        .queryForObject(
                                "SELECT count(*) FROM SCS_OUTBOX_ARCHIVE WHERE DESTINATION = 'old'", Long.class));
                Assert.state(left > 0 && left < oldRows, "Retention did not run for the whole drain");
                System.out.printf("(%,d deleted) ", oldRows - left);
            }

            @Override
            public void close() {
                application.close();
            }
        };
    }
}
