package dev.scsoutbox.tests;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.operations.OutboxOperations;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** What the page's tests share. */
abstract class InABrowser extends EndToEnd {

    static final String WRITABLE = "management.endpoint.outbox.access=unrestricted";
    static final String ARCHIVE = "scs-outbox.publishing.archive.enabled=true";

    static Browser browser;

    @BeforeAll
    static void openBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void closeBrowser() {
        browser.close();
    }

    /** An instance that serves the page, and publishes nothing. */
    App server(Store store) {
        return app(store).withActuator().captureOnly().with(WRITABLE, ARCHIVE).start();
    }

    /** Has the compacted {@link #topic} refuse so many messages, and parks them. */
    void makeDeadLetters(App.Builder relay, int count) {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        try (App app = relay.with("scs-outbox.publishing.retry.max-attempts=1", "scs-outbox.kafka.fencing=false")
                .start()) {
            app.commitAll("out", numbers(count));
            await().until(() -> app.bean(OutboxOperations.class).status().deadLetters() == count);
        }
    }
}
