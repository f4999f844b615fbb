package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.model.Filters;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.operations.OutboxOperations;
import java.util.List;
import java.util.Map;
import org.bson.Document;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** Databases quote the row that they refuse. None of that may reach a log or a caller. */
class DiscretionTests extends EndToEnd {

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mongodb"})
    void aConstraintThatFailsDuringAMoveQuotesNothing(String server, CapturedOutput log) {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        Store store = Store.on(server);
        App app = app(store)
                .with("scs-outbox.publishing.retry.max-attempts=1", "scs-outbox.publishing.paused=true")
                .start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        Message<byte[]> keyless = MessageBuilder.withPayload(new byte[1])
                .setHeader("a", "hunter2")
                .build();
        app.commit("out", keyless);
        String id = store.ids().get(0);

        refuseRows(store, "SCS_OUTBOX_DEAD", true);
        app.refresh("scs-outbox.publishing.paused", "false");
        await().until(() -> log.getAll().contains("failed and will try again"));
        assertThat(App.textOf(catchThrowable(() -> operations.park(id, "r")))).doesNotContain("hunter2");
        refuseRows(store, "SCS_OUTBOX_DEAD", false);
        await().until(() -> store.pending() == 0);

        refuseRows(store, "SCS_OUTBOX", true);
        for (Runnable write : List.<Runnable>of(
                () -> operations.requeue(id), () -> operations.requeueAll(topic), () -> app.commit("out", keyless))) {
            assertThat(App.textOf(catchThrowable(write::run))).doesNotContain("hunter2");
        }
        assertThat(log).doesNotContain("hunter2");
    }

    private static void refuseRows(Store store, String table, boolean refuse) {
        if (store instanceof SqlStore sql) {
            sql.jdbc()
                    .execute(
                            refuse
                                    ? "CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''%'', NEW; END';"
                                            + "CREATE TRIGGER refuse BEFORE INSERT ON " + table
                                            + " FOR EACH ROW EXECUTE FUNCTION refuse()"
                                    : "DROP TRIGGER refuse ON " + table);
        } else {
            ((MongoStore) store)
                    .database()
                    .runCommand(new Document("collMod", table)
                            .append("validator", refuse ? Filters.eq("headers", "") : new Document()));
        }
    }
}
