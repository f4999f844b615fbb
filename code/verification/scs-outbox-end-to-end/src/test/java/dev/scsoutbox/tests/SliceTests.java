package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.test.AutoConfigureOutboxTest;
import dev.scsoutbox.test.OutboxTester;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.transaction.TestTransaction;

/** The test kit in a slice, whose tests run in a transaction that is rolled back. */
@DataJpaTest(
        properties = {
            "spring.cloud.stream.default-binder=kafka",
            "spring.data.jpa.repositories.enabled=false",
            Technology.PROPERTY + "=SQL,JPA"
        },
        showSql = false)
@ContextConfiguration(classes = App.Plain.class)
@AutoConfigureOutboxTest
@DirtiesContext
class SliceTests extends EndToEnd {
    @Autowired
    OutboxTester outbox;

    @Autowired
    StreamBridge bridge;

    @DynamicPropertySource
    static void servers(DynamicPropertyRegistry properties) {
        properties.add("spring.cloud.stream.kafka.binder.brokers", KAFKA::address);
    }

    @Test
    void publishesNothingOfTheTestsOwnTransaction() {
        bridge.send(topic, "committed".getBytes(UTF_8));
        TestTransaction.flagForCommit();
        TestTransaction.end();
        TestTransaction.start();
        bridge.send(topic, "rolled back".getBytes(UTF_8));
        assertThat(outbox.payloads(topic, String.class)).containsExactly("committed", "rolled back");

        outbox.publishAllTwice();
        TestTransaction.end();

        outbox.publishAll();
        assertThat(values(topic)).containsExactly("committed", "committed");
    }
}
