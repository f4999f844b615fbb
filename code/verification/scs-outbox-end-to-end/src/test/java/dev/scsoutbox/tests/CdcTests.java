package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.servers.Loopback;
import dev.scsoutbox.servers.Slot;
import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.StringUtils;

/** Publishing by Debezium, on a real Connect worker. {@link TransparencyTests} compares its records. */
class CdcTests extends EndToEnd {

    private final SqlDatabase database = ((SqlStore) store()).database();
    private final JdbcTemplate jdbc = database.jdbc();
    private final Slot slot = Slot.in(database);

    private App.Builder cdc() {
        return app().with(
                        "scs-outbox.cdc.enabled=true",
                        "scs-outbox.cdc.slot-name= " + slot.name().toUpperCase(Locale.ROOT));
    }

    private void awaitSweeps(int count) {
        String query = "SELECT CAST(locked_at AS text) FROM shedlock WHERE name LIKE '%-cdc'";
        Set<String> seen = new HashSet<>();
        await().pollInterval(Duration.ofMillis(100))
                .until(() -> seen.addAll(jdbc.queryForList(query, String.class)) && seen.size() > count);
    }

    private long confirmed() {
        return jdbc.queryForObject(
                "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE slot_name = ?",
                Long.class,
                slot.name());
    }

    @Test
    void aRowStaysUntilItIsPublishedWhateverHappensToTheSlot(CapturedOutput log) {
        App app = cdc().withActuator()
                .with("management.endpoint.health.show-details=always")
                .start();
        app.commit("out", "0");
        assertThat(app.get("/actuator/health/outbox").getBody())
                .contains("DEGRADED", "is missing. Create the connector");
        await().until(() -> log.getAll().contains(slot.name() + " is missing"));

        slot.create();
        awaitSweeps(2);
        assertThat(store().pending()).as("behind a new slot").isOne();
        assertThat(values(topic)).isEmpty();

        Connector connector = closing(Connector.create(slot));
        slot.awaitStreaming(true);
        try (OpenTransaction late = app.begin(() -> app.send("out", "late"))) {
            app.commit("out", "1");
            assertThat(drained(topic)).containsExactly("0", "1");
            assertThat(app.get("/actuator/outbox").getBody())
                    .containsPattern("\"state\":\"streaming\",\"lagBytes\":\\d+");
            assertThat(app.get("/actuator/health/outbox").getBody()).contains("UP", "streaming");

            connector.tell("pause");
            await().until(() -> Connector.CONNECT
                    .get()
                    .task(slot.name())
                    .path("state")
                    .asString("")
                    .equals("PAUSED"));
            late.commit();
        }
        awaitSweeps(4);
        assertThat(store().pending() + values(topic).size())
                .as("committed late, while the slot is active")
                .isGreaterThanOrEqualTo(3);

        connector.stop();
        app.commit("out", "2");
        slot.drop();
        app.commit("out", "3");
        connector.tell("resume");
        assertThat(drained(topic).stream().distinct()).containsExactly("0", "1", "late", "2", "3");
        assertThatThrownBy(() -> app.bean(OutboxOperations.class).pause(topic))
                .hasMessageContaining("Stop the connector");
        assertThatThrownBy(() -> app.refresh("scs-outbox.publishing.paused", "true"))
                .hasMessageContaining("CDC has no pause");

        // An idle outbox lets go of the log that other tables write.
        jdbc.execute("CREATE TABLE other AS SELECT generate_series(1, 1000)");
        long written = jdbc.queryForObject("SELECT pg_current_wal_lsn() - '0/0'", Long.class);
        await().pollInterval(Duration.ofMillis(200)).until(() -> confirmed() >= written);
    }

    @Test
    void aCommitThatIsInTheLogButNotYetVisibleWhenTheSnapshotBeginsIsPublished() {
        App app = cdc().start();
        slot.create();
        // A standby that never answers keeps a commit in that state, until its wait is cancelled.
        jdbc.execute("ALTER SYSTEM SET synchronous_commit = local");
        jdbc.execute("ALTER SYSTEM SET synchronous_standby_names = absent");
        closing(() -> {
            jdbc.execute("ALTER SYSTEM RESET ALL");
            jdbc.execute("SELECT pg_reload_conf()");
        });
        jdbc.execute("SELECT pg_reload_conf()");
        awaitSweeps(1);
        CompletableFuture<Void> commit = CompletableFuture.runAsync(() -> app.inTransaction(() -> {
            app.bean(JdbcTemplate.class).execute("SET LOCAL synchronous_commit = on");
            app.send("out", "invisible");
        }));
        String waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event = ?";
        await().until(() -> !jdbc.queryForList(waiting, "SyncRep").isEmpty());

        closing(Connector.create(slot));
        await().until(() -> !jdbc.queryForList(waiting, "PgSleep").isEmpty() || slot.isStreaming());
        jdbc.queryForList("SELECT pg_cancel_backend(pid) FROM (" + waiting + ") own", "SyncRep");
        commit.join();

        assertThat(drained(topic)).containsExactly("invisible");
    }

    @Test
    void aSlotThatIsReplacedDuringTheSnapshotOrAGapInThePublicationStopsTheConnector() {
        App app = cdc().start();
        slot.create();
        OpenTransaction first = closing(app.begin(() -> app.send("out", "in the snapshot")));
        Connector connector = closing(Connector.create(slot));
        await().until(() -> !jdbc.queryForList("SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
                .isEmpty());
        try (OpenTransaction second = app.begin(() -> app.send("out", "in the gap"))) {
            slot.drop();
            first.commit();
            // Debezium makes a new slot, which begins when the open transaction has ended.
            await().until(() -> !jdbc.queryForList("SELECT FROM pg_stat_activity WHERE wait_event = 'transactionid'")
                    .isEmpty());
            second.commit();
        }
        slot.awaitStreaming(true);
        app.commit("out", "in the stream");

        assertThat(connector.awaitFailure()).contains("replaced during the snapshot");
        connector.restart();
        assertThat(drained(topic).stream().distinct())
                .containsExactly("in the snapshot", "in the gap", "in the stream");

        jdbc.execute("ALTER PUBLICATION " + slot.name() + " DROP TABLE SCS_OUTBOX");
        app.commit("out", "unpublished");
        jdbc.execute("ALTER PUBLICATION " + slot.name()
                + " ADD TABLE SCS_OUTBOX (ID, DESTINATION, HEADERS, PAYLOAD, KAFKA_RECORD)");
        assertThat(connector.awaitFailure()).contains("publication of the outbox has changed");
        connector.restart();
        assertThat(drained(topic)).endsWith("unpublished");
    }

    @Test
    void theConnectorStopsAtARowThatItCannotReadOrSendAndLosesNothing() {
        KAFKA.createTopic(topic, 1, Map.of("max.message.bytes", "1000"));
        App before = app().captureOnly().start();
        OpenTransaction open = closing(before.begin(() -> before.send("out", "without a record")));
        CompletableFuture<App> starting = CompletableFuture.supplyAsync(cdc()::start, task -> new Thread(task).start());
        await().until(() ->
                !jdbc.queryForList("SELECT FROM pg_locks WHERE NOT granted").isEmpty());
        // The new columns wait for the open transaction, and other sends don't wait with them.
        before.begin(() -> before.send("out", "rolled back")).close();
        open.commit();
        App app = starting.join();
        String old = store().ids().get(0);
        app.commit("out", "damaged", "x".repeat(2000));
        String damaged = store().ids().get(1);
        store().setHeaders(damaged, store().headers(damaged).substring(0, 50) + "\"}");

        Connector connector = closing(Connector.create(slot));
        assertThat(connector.awaitFailure()).contains(old, "stored without scs-outbox.cdc.capture");
        store().delete(old);
        connector.restart();
        await().untilAsserted(() -> assertThat(connector.awaitFailure()).contains(damaged, "damaged record"));
        store().delete(damaged);
        connector.restart();
        await().untilAsserted(() -> assertThat(connector.awaitFailure()).contains("RecordTooLargeException"));
        awaitSweeps(2);
        assertThat(store().pending()).isOne();

        KAFKA.configureTopic(topic, "max.message.bytes", "100000");
        connector.restart();
        assertThat(drained(topic)).containsExactly("x".repeat(2000));
    }

    @Test
    void takesOverHeldMessagesWithTheirTracesAsAUserWithFewRights() {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        try (App relay = cdc().using(Technology.METRICS)
                .using(Technology.TRACING)
                .with(
                        "scs-outbox.cdc.enabled=false",
                        "scs-outbox.cdc.capture=true",
                        "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY")
                .start()) {
            relay.commit(
                    "out",
                    "0",
                    MessageBuilder.withPayload("1".getBytes(UTF_8))
                            .setHeader("traceparent", "inherited")
                            .build());
            await().until(() -> store().holds() == 1);
            slot.create();
            assertThatThrownBy(() -> relay.bean(OutboxOperations.class).requeueAll(topic))
                    .hasMessageContaining("CDC can't requeue");
        }
        KAFKA.configureTopic(topic, "cleanup.policy", "delete");
        jdbc.execute(
                "CREATE ROLE shop LOGIN; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO shop");
        jdbc.execute("CREATE ROLE debezium LOGIN REPLICATION; GRANT SELECT ON SCS_OUTBOX TO debezium");

        cdc().with("spring.datasource.username=shop").start();
        closing(Connector.create(
                new Slot(new SqlDatabase(database.server(), database.url(), "debezium"), slot.name())));

        assertThat(drained(topic)).containsExactly("0", "1");
        assertThat(records(topic).get(1).headers().headers("traceparent"))
                .singleElement()
                .satisfies(header -> assertThat(header.value()).asString(UTF_8).startsWith("00-"));
        await().until(() -> store().holds() == 0);
    }

    @Test
    void rowLevelSecurityStopsTheConnectorAndNothingIsDeleted() {
        App app = cdc().start();
        jdbc.execute("""
            ALTER TABLE SCS_OUTBOX ENABLE ROW LEVEL SECURITY;
            CREATE ROLE secured LOGIN REPLICATION; GRANT SELECT ON SCS_OUTBOX TO secured""");
        app.commitAll("out", numbers(50));

        Connector connector = closing(
                Connector.create(new Slot(new SqlDatabase(database.server(), database.url(), "secured"), slot.name())));

        assertThat(connector.awaitFailure()).contains("Row-level security", "ALTER ROLE secured BYPASSRLS");
        awaitSweeps(2);
        assertThat(store().pending()).isEqualTo(50);
        jdbc.execute("ALTER ROLE secured BYPASSRLS");
        connector.restart();
        assertThat(drained(topic)).isEqualTo(numbers(50));
    }

    @Test
    void worksInTheSchemaOfTheApplicationsUserWithTheGrantsThatTheManualNames() {
        jdbc.execute("CREATE ROLE owner LOGIN; CREATE SCHEMA AUTHORIZATION owner; GRANT CREATE ON DATABASE %s TO owner"
                .formatted(StringUtils.getFilename(database.url())));
        App app = cdc().with("spring.datasource.username=owner").start();
        jdbc.execute("""
            REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA owner FROM PUBLIC;
            CREATE ROLE reader LOGIN REPLICATION; GRANT USAGE ON SCHEMA owner TO reader;
            GRANT SELECT ON owner.SCS_OUTBOX TO reader;
            GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA owner TO reader""");
        app.commit("out", "0");

        Connector.CONNECT
                .get()
                .createForOutbox(slot.name(), new SqlDatabase(database.server(), database.url(), "reader"), "owner");
        closing(new Connector(slot));
        awaitValues(topic, "0");
        app.commit("out", "1");

        await().until(() -> ((SqlStore) store()).count("owner.SCS_OUTBOX") == 0);
        assertThat(values(topic)).containsExactly("0", "1");
    }

    @Test
    void refusesASlotOrPublicationThatIsAnotherTables() {
        slot.create();
        assertThat(cdc().failure()).contains("older than the outbox's publication", "Choose a name");
        slot.drop();

        cdc().start();
        assertThat(cdc().with("scs-outbox.jdbc.table-name=second").failure())
                .contains("lacks the inserts of public.second", "Choose a name");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scs-outbox.publishing.paused=true                             | Remove scs-outbox.publishing.paused
            scs-outbox.publishing.paused-destinations=a                   | Remove scs-outbox.publishing.paused-destinations
            scs-outbox.publishing.retry.max-attempts=3                    | Remove scs-outbox.publishing.retry.max-attempts
            scs-outbox.publishing.archive.enabled=yes                     | Remove scs-outbox.publishing.archive.enabled
            scs-outbox.cdc.slot-name=a-b                                  | letters, digits and underscores
            stream.bindings.out.producer.error-channel-enabled=true       | it has an error channel
            stream.bindings.out.binder=rabbit                             | doesn't go to Kafka
            kafka.binder.transaction.transaction-id-prefix=t              | it has Kafka transactions
            kafka.binder.producer-properties.partitioner.ignore.keys=true | it has partitioner.ignore.keys
            """)
    void anUnsupportedSettingFailsStartUp(String setting, String cure) {
        assertThat(cdc().with(setting, "kafka.binder.transaction.producer.configuration.acks=all")
                        .failure())
                .contains(cure);
    }

    @Test
    void anInterceptorASecondClusterAStoredPauseOrAnotherStoreFailsStartUp() {
        assertThat(cdc().with(
                                "stream.binders.kafka.type=kafka",
                                "stream.binders.far.type=kafka",
                                "stream.binders.far.environment.spring.cloud.stream.kafka.binder.brokers="
                                        + Loopback.HOST + ":" + Loopback.freePort(),
                                "stream.bindings.second.binder=far")
                        .failure())
                .contains("CDC serves one cluster");
        assertThat(cdc().bean("audit", OutboxMessagePublisherInterceptor.class, message -> {})
                        .failure())
                .contains("CDC has no postSend", "[audit]");
        app().start().bean(OutboxOperations.class).pause("*");
        assertThat(cdc().failure()).contains("Resume the stored pauses");

        for (Store other : List.of(SqlStore.on(SqlServer.H2), MongoStore.create())) {
            App.Builder app = new App.Builder(this::closing).with("scs-outbox.cdc.capture=true");
            other.configure(app);
            assertThat(app.failure()).contains("not in PostgreSQL");
        }
    }

    @Test
    void aWrongWalLevelFailsStartUp() {
        App.Builder app = cdc();
        new SqlStore(closing(SqlServer.POSTGRESQL.startApart("-c wal_level=replica"))
                        .database())
                .configure(app);
        assertThat(app.failure()).contains("wal_level is replica", "ALTER SYSTEM SET wal_level = logical");
    }
}
