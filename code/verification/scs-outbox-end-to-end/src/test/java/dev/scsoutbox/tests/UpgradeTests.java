package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.Slot;
import dev.scsoutbox.store.NewMessage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Follows the changelog's steps from release 0.1, whose instances go on capturing. They are played by their statements. */
class UpgradeTests extends EndToEnd {

    private static final String HEADERS = """
        {"contentType":"application/json","scs-outbox-types":{},"scs-outbox-serialization-engine":"none"}""";

    private final SqlStore store = (SqlStore) store();
    private final JdbcTemplate jdbc = store.jdbc();
    private final AtomicInteger sent = new AtomicInteger();

    @BeforeEach
    void createTheTablesOfThatRelease() throws IOException {
        jdbc.execute(new ClassPathResource("stored/0.1/schema-postgresql.sql").getContentAsString(UTF_8));
    }

    private void capture(String binding, String destination, String value) {
        jdbc.update(
                "INSERT INTO SCS_OUTBOX (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD) VALUES (?, ?, CURRENT_TIMESTAMP, ?, ?, ?)",
                NewMessage.newId(),
                binding,
                destination,
                HEADERS,
                value.getBytes(UTF_8));
    }

    private void captureForCdc() {
        byte[] record = ByteBuffer.allocate(29 + topic.length())
                .put((byte) 1)
                .putInt(topic.length())
                .put(topic.getBytes(UTF_8))
                .putInt(-1)
                .putLong(-1)
                .putInt(-1)
                .putInt(-2)
                .putInt(0)
                .array();
        jdbc.update("""
            INSERT INTO SCS_OUTBOX (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, KAFKA_RECORD, TRANSACTION_ID)
            VALUES (?, 'out', CURRENT_TIMESTAMP, ?, ?, ?, ?, pg_current_xact_id())""", NewMessage.newId(), topic, HEADERS, ("" + sent.getAndIncrement()).getBytes(UTF_8), record);
    }

    private void rollingDeploy(App app, Runnable oldInstance) {
        for (int i = 0; i < 10; i++) {
            oldInstance.run();
            app.commit("out", "" + sent.getAndIncrement());
        }
    }

    @Test
    void oldInstancesCaptureThroughoutAndTheRowsOfABindingThatIsGoneWait() {
        Runnable oldInstance = () -> capture("out", topic, "" + sent.getAndIncrement());
        String abandoned = newTopic();
        oldInstance.run();
        capture("gone", abandoned, "waits");

        App app = app().start();
        awaitValues(topic, "0");
        rollingDeploy(app, oldInstance);

        awaitPending(1);
        assertThat(values(topic)).isEqualTo(numbers(21));
        OutboxOperations operations = app.bean(OutboxOperations.class);
        assertThat(operations.held(ListRequest.FIRST))
                .extracting(HeldMessage::errorClass)
                .containsExactly("the binding \"gone\"");
        operations.release(abandoned);
        assertThat(drained(abandoned)).containsExactly("waits");
    }

    @Test
    void underCdcTheNewPlugInPublishesBothFormatsFromTheOldSlot() throws IOException {
        Slot slot = Slot.in(store.database());
        jdbc.execute(new ClassPathResource("upgrade/cdc-0.1.sql").getContentAsString(UTF_8));
        jdbc.execute("CREATE PUBLICATION " + slot.name()
                + " FOR TABLE SCS_OUTBOX (ID, PAYLOAD, KAFKA_RECORD) WITH (publish = 'insert')");
        slot.create();
        captureForCdc();
        // A marker of the old release.
        jdbc.update(
                "INSERT INTO SCS_OUTBOX (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, KAFKA_RECORD) VALUES ('m', '', now(), '', '', SCS_OUTBOX_PUB(), '')");
        store.delete("m");

        App app = app().with("scs-outbox.cdc.enabled=true", "scs-outbox.cdc.slot-name=" + slot.name())
                .start();
        rollingDeploy(app, this::captureForCdc);
        closing(Connector.create(slot));
        slot.awaitStreaming(true);
        rollingDeploy(app, this::captureForCdc);

        assertThat(drained(topic)).isEqualTo(numbers(41));
    }
}
