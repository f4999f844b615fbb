package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.fixtures.Tenants;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.Slot;
import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The page never claims what isn't so. */
class PageTruthTests extends InABrowser {

    @Test
    void saysThatNobodyIsPublishingAsHealthDoes() {
        try (App relay = app().start()) {
            relay.commit("out", "0");
            awaitPending(0);
        }
        App app = app().withActuator()
                .captureOnly()
                .with("management.endpoint.health.show-details=always")
                .start();
        app.commitAll("out", numbers(500));
        ((SqlStore) store()).jdbc().update("UPDATE SCS_OUTBOX SET CAPTURED_AT = now() - interval '3 hours'");
        browser.open(app);

        browser.awaitText("#verdict", "Nobody is publishing");
        assertThat(browser.find("main").getText()).contains("3 h").doesNotContain("Published by", "Flowing");
        await().untilAsserted(
                        () -> assertThat(app.get("/actuator/health/outbox").getBody())
                                .contains("DEGRADED", "\"unattended\"", "Nobody is publishing"));

        app().start();
        browser.awaitText("#verdict", "Nothing pending");
        browser.awaitText("#publisher", "Published by");
    }

    @Test
    void saysThatCdcsSlotIsNotRead() {
        Slot slot = Slot.in(((SqlStore) store()).database());
        App app = app().withActuator()
                .with(
                        WRITABLE,
                        "management.endpoint.health.show-components=always",
                        "scs-outbox.cdc.enabled=true",
                        "scs-outbox.cdc.slot-name=" + slot.name())
                .start();
        slot.create();
        closing(slot::drop);
        browser.open(app);

        browser.awaitText("#verdict", "CDC is not streaming");
        browser.awaitText("#description", "is not being read");
        assertThat(app.get("/actuator/health/outbox").getBody()).contains("DEGRADED");
        assertThat(browser.all("#global button, #destinations td button")).isEmpty();
    }

    @Test
    void marksEverythingStaleWhereverOneLooksAndLeavesAGapInTheChart() throws IOException {
        makeDeadLetters(app(), 12);
        Proxy proxy = closing(new Proxy(Browser.portOf(server(store()))));
        browser.open(proxy.address(), "/actuator/outboxui");
        browser.point(browser.find("#dead tbody tr:last-child"));

        proxy.freeze(true);
        browser.awaitText("#stale", "out of date: the last answer came at");
        browser.awaitText("#verdict", "No answer");
        assertThat(browser.driver.executeScript("return scrollY > 0")).isEqualTo(true);
        assertThat(browser.top(browser.find("#stale"))).isBetween(0.0, 200.0);
        assertThat(browser.inspect("stale")).isEmpty();
        browser.awaitText("#stale", "did not answer");

        proxy.freeze(false);
        browser.awaitText("#verdict", "Nothing pending");
        assertThat(browser.all("#pending-chart polyline")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"POSTGRESQL", "MONGODB"})
    void saysWhatAnActionReallyDidWhereItWasAskedFor(String kind) {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        Store store = Store.on(kind);
        App app = server(store);
        OutboxOperations operations = app.bean(OutboxOperations.class);
        App relay = app(store).start();
        app.commit("out", "keyless", keyed("a", "behind it"));
        browser.open(app);
        browser.awaitText("#held-count", "1");
        browser.click("#destinations", "Pause");
        browser.awaitText("#destinations .outcome", "Paused on every instance.");
        relay.close();

        browser.click("#held", "Retry");
        browser.awaitText("#held .outcome", "Nothing goes out to " + topic + " while it is paused.");

        browser.click("#held", "Park…");
        operations.park(store.ids().get(0), "A colleague was quicker");
        browser.type("[name=reason]", "why\n");
        browser.awaitText("dialog", "Only a held message can be parked.");
        browser.click("dialog", "Cancel");
        browser.awaitText("#held-count", "0");
        browser.awaitText("#verdict", "Paused");
    }

    @Test
    void namesTheOutboxAmongSeveral() {
        List<SqlDatabase> databases = List.of(SqlServer.POSTGRESQL.newDatabase(), SqlServer.POSTGRESQL.newDatabase());
        App app = Tenants.configure(
                        app().withActuator().captureOnly().with(WRITABLE),
                        databases.stream().map(SqlDatabase::url).toList())
                .start();
        Tenants.runAs(1, () -> app.commitAll("out", numbers(7)));
        browser.open(app);
        browser.awaitText("#pending", "0");

        browser.find("#outbox option[value=t1]").click();
        browser.awaitText("#pending", "7");
        browser.click("#global", "Pause all");
        browser.awaitText("#verdict", "Paused");
        browser.click("#global", "Replay…");
        browser.awaitText("dialog", "In the outbox t1.");
        assertThat(Stream.of("t0", "t1")
                        .map(name -> app.bean(OutboxOperations.class)
                                .of(name)
                                .status()
                                .allPaused()))
                .containsExactly(false, true);
    }
}
