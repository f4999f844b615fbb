package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.internal.archive.ArchiveStore;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.store.Shelf;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.Stretch;
import java.time.Instant;
import java.util.List;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.ResolvableType;
import org.springframework.jdbc.core.JdbcTemplate;

/** What the relay and the operators ask often must not cost more when more is stored. These servers count the rows that a session reads. */
class GrowthTests extends EndToEnd {

    private static final int ROWS = 20_000;

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aFewRowsOfALargeDestinationAreReadWithoutTheRest(SqlServer server) {
        SqlStore store = SqlStore.on(server);
        App app = app(store)
                .captureOnly()
                .with("spring.datasource.hikari.maximum-pool-size=1", "scs-outbox.publishing.archive.enabled=true")
                .start();
        app.commitAll("out", numbers(ROWS));
        store.jdbc().update("UPDATE SCS_OUTBOX SET PARKED = 1 WHERE SEQ > ?", ROWS / 2);
        store.jdbc()
                .update(
                        "INSERT INTO SCS_OUTBOX_HOLD SELECT DESTINATION, SEQ, '', ID, 'REFUSED', '', 1, CAPTURED_AT, CAPTURED_AT FROM SCS_OUTBOX");
        store.jdbc().update("""
            INSERT INTO SCS_OUTBOX_ARCHIVE (ID, ARCHIVED_AT, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, SERIALIZATION, KEY_HASH)
            SELECT ID, CAPTURED_AT, CAPTURED_AT, DESTINATION, '', '', '', 1 FROM SCS_OUTBOX""");
        // The servers would do this by themselves within seconds.
        store.jdbc().execute("ANALYZE TABLE SCS_OUTBOX, SCS_OUTBOX_HOLD, SCS_OUTBOX_ARCHIVE");
        Outbox outbox = app.bean(Outboxes.class).current();
        OutboxMessageRepository messages = outbox.store();
        ArchiveStore archive = app
                .context()
                .getBeanProvider(ResolvableType.forClassWithGenerics(PerOutbox.class, ArchiveStore.class))
                .stream()
                .map(stores -> (ArchiveStore) ((PerOutbox<?>) stores).of(outbox))
                .findAny()
                .orElseThrow();
        JdbcTemplate session = new JdbcTemplate(app.bean(DataSource.class));

        assertThat(List.of(
                        rowsRead(session, () -> messages.list(List.of(Stretch.first(topic, Selection.NOT_HELD, 10)))),
                        rowsRead(session, () -> messages.load(topic, Selection.NOT_HELD, new long[] {1, 2, 3})),
                        rowsRead(session, messages::backlog),
                        rowsRead(session, () -> messages.count(10)),
                        rowsRead(session, () -> messages.nextGroupHolds(topic, 10)),
                        rowsRead(
                                session,
                                () -> archive.deleteBefore(Instant.now().plusSeconds(60), 10))))
                .allSatisfy(rows -> assertThat(rows).isLessThan(ROWS / 10));
        store.jdbc().update("DELETE FROM SCS_OUTBOX_HOLD WHERE GROUP_HASH > 1");
        assertThat(rowsRead(session, () -> outbox.operations().countPending(List.of(topic), 10)))
                .isLessThan(ROWS / 10);
        assertThat(rowsRead(session, () -> outbox.operations().scan(Shelf.PENDING, topic, message -> {})))
                .isBetween((long) ROWS, 2L * ROWS);
    }

    private static long rowsRead(JdbcTemplate session, Runnable work) {
        LongSupplier read = () ->
                session.query("SHOW SESSION STATUS LIKE 'Handler_read%'", (row, number) -> row.getLong(2)).stream()
                        .mapToLong(Long::longValue)
                        .sum();
        long before = read.getAsLong();
        work.run();
        return read.getAsLong() - before;
    }
}
