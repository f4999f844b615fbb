package dev.scsoutbox.chaos;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.ConnectCluster;
import dev.scsoutbox.servers.Slot;
import dev.scsoutbox.servers.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.springframework.util.Assert;

/** Switches a running application from polling to CDC by the documented steps, breaks Connect and the slot, and switches back. */
final class Cdc {

    private static final int BURST = 10_000;

    /** A connector that starts sends again all that the table holds, which is a few seconds' writes. */
    private static final int UNCONFIRMED = 3000;

    private final Site site = Site.on("postgresql");
    private final SqlStore store = (SqlStore) site.store();
    private final Slot slot = Slot.in(store.database());
    private final String name = slot.name();
    private final Depth depth;
    private final Random random;

    Cdc(Depth depth, Random random) {
        this.depth = depth;
        this.random = random;
    }

    /** Returns how many faults were injected. */
    int run() {
        List<String> settings = new ArrayList<>(Schedule.BRISK);
        settings.add("scs-outbox.cdc.slot-name=" + name);
        try (Cluster cluster = new Cluster(site, settings);
                ConnectCluster connect = new ConnectCluster(cluster.broker(), Workspace.QUICK_START)) {
            Faults faults = Faults.withPagesOf(100, cluster, random);
            cluster.startBroker();
            cluster.startInstances(depth == Depth.LONG ? 3 : 2);
            connect.startWorkers(2);

            faults.inject("a rolling deploy with cdc.capture", 0, () -> {
                cluster.roll("scs-outbox.cdc.capture=true");
                await().until(() -> store.count("SCS_OUTBOX WHERE TRANSACTION_ID IS NULL") == 0);
                return "";
            });
            faults.inject("a rolling deploy with cdc.enabled, and then the connector", 0, () -> {
                cluster.roll("scs-outbox.cdc.enabled=true");
                connect.createForOutbox(name, store.database());
                return awaitSmallTable();
            });
            for (int round = depth == Depth.LONG ? 3 : 1; round > 0; round--) {
                breakThings(cluster, connect, faults);
            }
            faults.inject("the connector is deleted, and then a rolling deploy back to polling", UNCONFIRMED, () -> {
                connect.delete(name);
                slot.drop();
                cluster.roll("scs-outbox.cdc.enabled=false");
                return "";
            });
            return faults.finish();
        }
    }

    private void breakThings(Cluster cluster, ConnectCluster connect, Faults faults) {
        Runnable stop = () -> {
            connect.tell(name, "stop");
            slot.awaitStreaming(false);
        };
        faults.inject("kill -9 of the worker that has the task", UNCONFIRMED, () -> {
            connect.kill(connect.workerOf(name));
            requireDeletedRowsPublished(cluster);
            slot.awaitStreaming(true);
            connect.startWorkers(1);
            return awaitSmallTable();
        });
        faults.inject("the connector is stopped, and then killed during its snapshot", UNCONFIRMED + BURST, () -> {
            stop.run();
            cluster.instances().get(0).process().tell("burst " + BURST);
            await().pollInterval(Duration.ofMillis(200)).until(() -> store.pending(Books.TOPICS) > BURST);
            requireDeletedRowsPublished(cluster);
            long before = cluster.ledger().arrived();
            connect.tell(name, "resume");
            Process worker = connect.workerOf(name);
            await().until(() -> cluster.ledger().arrived() > before + 100);
            connect.kill(worker);
            requireDeletedRowsPublished(cluster);
            long sent = cluster.ledger().arrived() - before;
            Assert.state(sent < BURST, "The snapshot was over too soon");
            if (depth == Depth.LONG) {
                connect.startWorkers(1);
            }
            return "after " + sent + " rows; " + awaitSmallTable();
        });
        faults.inject("the slot is dropped, and created again by hand", UNCONFIRMED, () -> {
            stop.run();
            slot.drop();
            awaitWrites();
            slot.create();
            awaitWrites();
            requireDeletedRowsPublished(cluster);
            connect.tell(name, "resume");
            return awaitSmallTable();
        });
        if (depth == Depth.LONG) {
            faults.inject("the slot is dropped under the running connector", UNCONFIRMED, () -> {
                store.database()
                        .jdbc()
                        .queryForList(
                                "SELECT pg_terminate_backend(active_pid, 5000) FROM pg_replication_slots WHERE slot_name = ?",
                                name);
                slot.drop();
                return awaitSmallTable();
            });
            faults.inject("the database is killed and restarted", UNCONFIRMED, () -> {
                store.kill();
                store.restart();
                return awaitSmallTable();
            });
            faults.inject("the broker is killed", UNCONFIRMED, () -> {
                cluster.broker().kill();
                awaitWrites();
                cluster.broker().startProcess();
                return awaitSmallTable();
            });
        }
    }

    private void awaitWrites() {
        long before = sent();
        await().pollInterval(Duration.ofMillis(100)).until(() -> sent() > before + 200);
    }

    /** Only while nothing publishes, so that a row which left too early can't arrive after all. */
    private void requireDeletedRowsPublished(Cluster cluster) {
        long deleted = deleted();
        await("every deleted row on its topic")
                .atMost(Duration.ofSeconds(4))
                .until(() -> cluster.ledger().arrived() >= deleted);
    }

    private String awaitSmallTable() {
        long sent = sent();
        await().pollInterval(Duration.ofMillis(200)).until(() -> deleted() > sent);
        return store.pending(Books.TOPICS) + " rows in the table";
    }

    /** How many messages have been committed. */
    private long sent() {
        return requireNonNull(store.jdbc().queryForObject("SELECT sum(last) FROM accounts", Long.class));
    }

    /** How many of those have left the outbox. */
    private long deleted() {
        return requireNonNull(store.jdbc()
                .queryForObject("SELECT sum(last) - (SELECT count(*) FROM SCS_OUTBOX) FROM accounts", Long.class));
    }
}
