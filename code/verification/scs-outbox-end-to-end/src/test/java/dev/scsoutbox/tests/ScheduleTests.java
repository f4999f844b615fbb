package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.AppProcess;
import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.fixtures.Tenants;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.operations.MessageDetails;
import dev.scsoutbox.operations.MessageKey;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.schedule.OutboxSchedule;
import dev.scsoutbox.servers.Slot;
import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What scheduled messages do whatever the store is. {@link ScheduleSuite} has the rest. */
class ScheduleTests extends EndToEnd {

    @Test
    void refusesABadTimeOrNameAndACancelWithoutATransaction() {
        App app = app().captureOnly().start();
        for (Object time : List.of(
                "2030-01-01T00:00:00", "soon", 1_900_000_000_000L, LocalDateTime.of(2030, 1, 1, 0, 0), Instant.MAX)) {
            assertThatThrownBy(() -> app.commit("out", ScheduleSuite.later("0", time, null)))
                    .hasMessageContaining("text with an offset");
        }
        assertThatThrownBy(() -> app.commit("out", ScheduleSuite.later("0", null, "no time")))
                .hasMessageContaining("text with an offset");
        assertThatThrownBy(() -> app.commit("out", ScheduleSuite.later("0", Instant.now(), "x".repeat(257))))
                .hasMessageContaining("1 to 256 characters");
        assertThatThrownBy(() -> app.bean(OutboxSchedule.class).cancel("a"))
                .isInstanceOf(IllegalTransactionStateException.class);
        assertThat(store().pending()).isZero();
    }

    @Test
    void worksOnHsqldbWithEveryTable() {
        App app = app(Store.on("HSQLDB"))
                .with("scs-outbox.publishing.archive.enabled=true", "scs-outbox.inbox.enabled=true")
                .start();
        app.commit(
                "out", keyed("a", "0"), ScheduleSuite.later("1", Instant.now().plusSeconds(1), "a"));

        awaitValues(topic, "0", "1");
        OutboxOperations operations = app.bean(OutboxOperations.class);
        await().until(() -> operations.status().pending() == 0);
        assertThat(operations.find(MessageKey.of(topic, "a")).messages()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"JPA", "JTA"})
    void aCancelJoinsEveryKindOfTransactionAndACallbacksMessageIsStoredByItself(String manager) {
        App app = appUnder(manager).start();
        app.inTransaction(() ->
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        app.send("out", ScheduleSuite.later("0", Instant.now().plusSeconds(3600), "a"));
                    }
                }));

        app.begin(() -> assertThat(app.bean(OutboxSchedule.class).cancel("a")).isTrue())
                .close();
        app.inTransaction(
                () -> assertThat(app.bean(OutboxSchedule.class).cancel("a")).isTrue());
        assertThat(app.bean(OutboxOperations.class).status().scheduled()).isZero();
    }

    @Test
    void aKillInTheMiddleOfAMoveLosesAndReordersNothing() {
        App writer = app().captureOnly().start();
        writer.commitAll(
                "out",
                numbers(6000).stream()
                        .map(number -> ScheduleSuite.later(number, Instant.parse("2999-01-01T00:00:00Z"), null))
                        .toList());
        SqlStore store = (SqlStore) store();
        Proxy proxy = closing(store.newProxy());
        App.Builder builder = app();
        store.configure(builder, proxy::inFrontOf);
        AppProcess first = closing(builder.fork()).awaitStart();

        // The move's statement reaches the server and waits there, so its commit is never sent.
        try (OpenTransaction ignored =
                writer.begin(() -> writer.bean(JdbcTemplate.class).execute("LOCK TABLE SCS_OUTBOX IN SHARE MODE"))) {
            store.jdbc().update("UPDATE SCS_OUTBOX_LATER SET DUE_AT = now()");
            await().until(() ->
                    store.count("pg_stat_activity WHERE wait_event = 'relation' AND query LIKE 'WITH moved%'") == 1);
            proxy.freeze(true);
        }
        await().until(() ->
                store.count("pg_stat_activity WHERE state = 'idle in transaction' AND query LIKE 'WITH moved%'") == 1);
        first.close();
        proxy.freeze(false);
        app().start();
        app().start();

        await().until(() -> store.count("SCS_OUTBOX_LATER") == 0);
        assertThat(drained(topic)).isEqualTo(numbers(6000));
    }

    @Test
    void showsInTheEndpointAndAGaugeAndCountsForHealthOnlyWhenItIsDue() {
        App app = app().withActuator()
                .captureOnly()
                .with("scs-outbox.metrics.enabled=true", "management.endpoint.health.show-details=always")
                .start();
        app.commit(
                "out",
                MessageBuilder.fromMessage(keyed("a", "0"))
                        .setHeader("SCS-Outbox-Deliver-At", "2999-01-01T00:00:00Z")
                        .build());
        JdbcTemplate jdbc = ((SqlStore) store()).jdbc();
        jdbc.update("UPDATE SCS_OUTBOX_LATER SET CAPTURED_AT = now() - interval '1 day'");

        assertThat(app.get("/actuator/outbox/scheduled").getBody()).contains("\"dueAt\":\"2999-01-01T00:00:00Z\"");
        assertThat(app.bean(OutboxOperations.class)
                        .find(MessageKey.of(topic, "a"))
                        .messages())
                .extracting(MessageDetails::state)
                .containsExactly(MessageDetails.State.SCHEDULED);
        await().untilAsserted(() -> assertThat(app.get("/actuator/prometheus").getBody())
                .contains("outbox_messages_scheduled 1.0", "outbox_messages_oldest_age_seconds 0.0"));
        assertThat(app.get("/actuator/health/outbox").getBody()).contains("UP");

        jdbc.update("UPDATE SCS_OUTBOX_LATER SET DUE_AT = now() - interval '20 seconds'");
        await().untilAsserted(() ->
                assertThat(app.get("/actuator/outbox/state").getBody()).containsIgnoringCase("\"unattended\""));
        assertThat(app.get("/actuator/health/outbox").getBody()).contains("UP");

        jdbc.update("UPDATE SCS_OUTBOX_LATER SET DUE_AT = now() - interval '1 hour'");
        await().untilAsserted(() ->
                assertThat(app.get("/actuator/health/outbox").getBody()).contains("DEGRADED", "has been due for"));
    }

    @Test
    void eachOutboxHasItsOwn() {
        List<String> urls = Stream.generate(SqlServer.POSTGRESQL::newDatabase)
                .limit(2)
                .map(SqlDatabase::url)
                .toList();
        App app = Tenants.configure(app(), urls).start();
        Tenants.runAs(
                0,
                () -> app.commit(
                        "out", ScheduleSuite.later("cancelled", Instant.now().plusSeconds(3600), "same")));
        Tenants.runAs(
                1,
                () -> app.commit(
                        "out", ScheduleSuite.later("sent", Instant.now().plusSeconds(1), "same")));
        Tenants.runAs(
                0,
                () -> app.inTransaction(
                        () -> assertThat(app.bean(OutboxSchedule.class).cancel("same"))
                                .isTrue()));

        awaitValues(topic, "sent");
    }

    @Test
    void aConnectorPublishesAlsoWhatWasScheduledBeforeTheSwitchToCdc() {
        SqlStore store = (SqlStore) store();
        Slot slot = Slot.in(store.database());
        try (App polling = app().start()) {
            polling.commit("out", ScheduleSuite.later("before", Instant.now().plusSeconds(3600), null));
        }
        App app = app().with("scs-outbox.cdc.enabled=true", "scs-outbox.cdc.slot-name=" + slot.name())
                .start();
        closing(Connector.create(slot));
        slot.awaitStreaming(true);
        app.commit("out", ScheduleSuite.later("after", Instant.now().plusSeconds(3600), null), "plain");
        store.jdbc().update("UPDATE SCS_OUTBOX_LATER SET DUE_AT = now()");

        awaitValues(topic, "plain", "before", "after");
        awaitPending(0);
    }
}
