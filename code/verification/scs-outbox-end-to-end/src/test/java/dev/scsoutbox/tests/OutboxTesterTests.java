package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.inbox.Inbox;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.test.AutoConfigureOutboxTest;
import dev.scsoutbox.test.OutboxTester;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The test kit, on a real broker and on MongoDB. The demo's tests use it with the test binder and H2. */
@SpringBootTest(
        classes = {App.Plain.class, MongoStore.Transactions.class},
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "spring.cloud.stream.default-binder=kafka",
            Technology.PROPERTY + "=MONGODB",
            "scs-outbox.publishing.scheduler.initial-delay=1s",
            "scs-outbox.publishing.archive.enabled=true",
            "scs-outbox.inbox.enabled=true"
        })
@AutoConfigureOutboxTest
@DirtiesContext
class OutboxTesterTests extends EndToEnd {

    private static final MongoStore STORE = MongoStore.create();

    @Autowired
    OutboxTester outbox;

    @Autowired
    ConfigurableApplicationContext context;

    @DynamicPropertySource
    static void servers(DynamicPropertyRegistry properties) {
        properties.add("spring.mongodb.uri", STORE::uri);
        properties.add("spring.cloud.stream.kafka.binder.brokers", KAFKA::address);
    }

    @Test
    void showsPublishesNamesAHeldMessageAndResets() {
        App app = new App(context);
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        app.commit(topic, keyed("a", "0"));
        app.inTransaction(() -> {
            app.send(topic, "keyless");
            assertThat(outbox.payloads(topic, String.class)).containsExactly("0", "keyless");
        });
        String held = outbox.pending(topic).get(1).getId().toString();
        assertThat(values(topic)).isEmpty();

        assertThatThrownBy(outbox::publishAll).hasMessageContainingAll(held, "refused");
        KAFKA.configureTopic(topic, "cleanup.policy", "delete");
        await().untilAsserted(outbox::publishAll);
        assertThat(values(topic)).containsExactly("0", "keyless");
        assertThat(STORE.database().getCollection("shedLock").countDocuments()).isZero();

        Instant tomorrow = Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS);
        app.inTransaction(() -> {
            app.send(topic, ScheduleSuite.later("later still", tomorrow.plusSeconds(1), null));
            app.send(topic, ScheduleSuite.later("reminder", tomorrow, "a"));
            assertThat(outbox.scheduled(topic).get(0).getHeaders())
                    .containsEntry(OutboxMessage.DELIVER_AT_HEADER, tomorrow)
                    .containsEntry(OutboxMessage.NAME_HEADER, "a");
        });
        outbox.advanceTo(tomorrow.minusNanos(1));
        assertThat(outbox.payloads(topic, String.class)).containsExactly("reminder");
        assertThat(outbox.scheduled(topic)).hasSize(1);

        app.commit(topic, "never");
        app.bean(Inbox.class).once("consumer", "id", () -> {});
        outbox.reset();
        assertThat(outbox.pending(topic)).isEmpty();
        assertThat(STORE.archive()).isEmpty();
        assertThat(outbox.scheduled(topic)).isEmpty();
        assertThat(app.bean(Inbox.class).once("consumer", "id", () -> {})).isTrue();
    }
}
