package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.Loopback;
import dev.scsoutbox.servers.Technology;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** The page does what was chosen, and only that. It leaves screenshots under {@code target}. */
class PageTests extends InABrowser {

    private static final String MARKUP = "<img src=x onerror=\"document.title='broken'\">";

    static class Security {

        @Bean
        SecurityFilterChain security(HttpSecurity http, Environment environment) {
            if (environment.containsProperty("spa")) {
                http.csrf(csrf -> csrf.spa());
            }
            return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .headers(headers -> headers.contentSecurityPolicy(
                            policy -> policy.policyDirectives("default-src 'self'; img-src data:")))
                    .formLogin(Customizer.withDefaults())
                    .build();
        }
    }

    @ParameterizedTest
    @CsvSource({"session, POSTGRESQL", "spa, MONGODB"})
    void everyButtonWorksUnderSpringSecurity(String csrf, String kind, CapturedOutput log) {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        Store store = Store.on(kind);
        app(store).with(ARCHIVE).start();
        App app = app(store)
                .withActuator()
                .using(Technology.SECURITY)
                .source(Security.class)
                .with(
                        csrf + "=true",
                        WRITABLE,
                        ARCHIVE,
                        "spring.security.user.name=operator",
                        "spring.security.user.password=secret",
                        "management.endpoints.web.base-path=/manage")
                .start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        app.commit("out", "keyless", "another", keyed("order-4711", "0"));
        List<String> ids = store.ids();
        operations.pause(MARKUP);
        browser.open(Loopback.HOST + ":" + Browser.portOf(app), "/manage/outboxui");
        browser.type("[name=username]", "operator");
        browser.type("[name=password]", "secret\n");

        browser.awaitText("#destinations", MARKUP);
        browser.awaitText("#held", "a compacted topic needs a key", "Runbook: refused");
        browser.click("#held", "Retry");
        browser.awaitText("#held .outcome", "Its back-off is over.");
        browser.type("#by-key [name=destination]", topic);
        browser.type("#by-key [name=key]", "order-4711\n");
        browser.awaitText("#found", "Held behind message " + ids.get(0));
        for (int parked = 0; parked < 2; parked++) {
            browser.awaitText("#held tbody tr:not(.gone)", ids.get(parked));
            browser.click("#held", "Park…");
            browser.awaitText("dialog", ids.get(parked), topic);
            assertThat(browser.find("[name=reason]").getDomProperty("value")).isEmpty();
            browser.type("[name=reason]", MARKUP + "\n");
            browser.awaitText("#dead-count", "" + (parked + 1));
        }
        browser.awaitText("#dead", MARKUP);
        awaitValues(topic, "0");
        browser.type("#by-id [name=id]", " " + ids.get(1) + " \n");
        browser.awaitText("#found", "Dead: parked at", MARKUP);

        browser.click("#dead", "Delete…");
        browser.click("dialog", "Delete");
        browser.awaitText("#dead-count", "1");
        KAFKA.configureTopic(topic, "cleanup.policy", "delete");
        browser.click("#dead", "Requeue all…");
        browser.awaitText("dialog", "all dead letters of " + topic);
        browser.click("dialog", "Requeue all");
        await().until(() -> values(topic).size() == 2 && store.pending() == 0);

        browser.click("#by-key", "Find by key");
        browser.awaitText(
                "#found",
                "Published at",
                "to partition 0 at offset " + records(topic).get(0).offset());
        browser.click("#by-key", "Erase…");
        browser.awaitText("dialog", "1 archived message and 0 dead letters of " + topic);
        assertThat(store.archive()).hasSize(2);
        browser.click("dialog", "Erase");
        browser.awaitText("#found", "Erased 1 archived message");
        assertThat(store.archive()).hasSize(1).doesNotContainKey(ids.get(2));

        assertThat(browser.driver.getTitle()).isEqualTo("Outbox");
        assertThat(browser.all("img")).isEmpty();
        assertThat(log)
                .contains("\"operator\" did park", "\"operator\" did erase")
                .doesNotContain("order-4711");
    }

    @Test
    void aDoubleClickIsOneActionAndRowsStayPut() {
        makeDeadLetters(app(), 3);
        App app = server(store());
        OutboxOperations operations = app.bean(OutboxOperations.class);
        operations.pause("single");
        browser.open(app);

        browser.doubleClick(browser.button("#dead", "Requeue…"));
        browser.doubleClick(browser.button("dialog", "Requeue"));
        browser.awaitText("#dead .gone .outcome", "It is at the back of the outbox.");
        assertThat(store().pending()).isOne();

        // One row goes from above it, and a long one comes to a list further up.
        WebElement last = browser.all("#dead tbody tr").get(2).findElement(By.tagName("button"));
        browser.point(last);
        browser.driver.executeScript("arguments[0].focus()", last);
        double top = browser.top(last);
        operations.deleteDeadLetter(
                operations.deadLetters(ListRequest.FIRST).get(0).id());
        operations.pause("a".repeat(200));
        browser.awaitText("#destinations", "aaaa");
        browser.awaitText("#dead-count", "1");
        assertThat(browser.top(last)).isCloseTo(top, Offset.offset(1.0));
        assertThat(browser.driver.switchTo().activeElement()).isEqualTo(last);

        browser.doubleClick(browser.button("#global", "Pause all"));
        browser.awaitText("#global", "Resume all");
        await().during(Duration.ofMillis(700)).until(() -> operations.status().allPaused());
        browser.click("#global", "Resume all");
        browser.awaitText("#notice", "The pause is lifted.", "still stops 2 destinations");
    }

    @Test
    void aReplayIsCountedFirstAndCanGoOnAfterACut() {
        App app = server(store());
        ((SqlStore) store()).jdbc().update("""
        INSERT INTO SCS_OUTBOX_ARCHIVE (ID, ARCHIVED_AT, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, SERIALIZATION, BINDING_NAME, SEQ, KEY_HASH)
        SELECT 'id' || n, now(), now() - interval '1 hour', ?, '{}', '', 'none', 'out', n, 0 FROM generate_series(1, 10005) n""", topic);
        store().insertAsOriginal(new Store.OriginalRow("id1", "out", topic, Instant.now(), "{}", new byte[0]));
        browser.open(app);

        browser.click("#global", "Replay…");
        browser.find("dialog option[value=" + topic + "]").click();
        browser.driver.executeScript(
                "document.querySelector('[name=from]').value = '2020-01-01T00:00'; document.querySelector('[name=to]').value = '2099-01-01T00:00'");
        browser.click("dialog", "Count");
        browser.awaitText(
                "dialog",
                "10,004 messages for " + topic + " would be replayed",
                "pending or dead: 1.",
                "2020-01-01 00:00:00 ");
        assertThat(store().pending()).isOne();

        // The second part's request is lost.
        browser.driver.executeScript(
                "const real = fetch; window.fetch = (url, request) => request.body?.includes('after') ? (window.fetch = real, Promise.reject(new TypeError())) : real(url, request)");
        browser.click("dialog", "Replay");
        browser.awaitText("dialog", "stopped after 9,999 of 10,004 messages");
        browser.click("dialog", "Go on");
        browser.awaitText("#notice", "10,004 messages");
        assertThat(store().pending()).isEqualTo(10_005);
    }

    @Test
    void listsPageAndFilter() {
        makeDeadLetters(app(), 1);
        App app = server(store());
        ((SqlStore) store())
                .jdbc()
                .update(
                        "INSERT INTO SCS_OUTBOX_DEAD SELECT 'z' || n, 'out', now(), 'many', '{}', '', n, now(), 'why', 'a.B', 1 FROM generate_series(100, 204) n");
        ((SqlStore) store())
                .jdbc()
                .update(
                        "INSERT INTO SCS_OUTBOX_STATE SELECT 'paused', 'd' || n, 'd' || n FROM generate_series(100, 204) n");
        browser.open(app);

        browser.click("#dead", "Next");
        browser.awaitText("#dead tbody", "z199", "z204");
        assertThat(browser.all("#dead tbody tr")).hasSize(6);
        browser.find("#dead option[value=" + topic + "]").click();
        await().until(() -> browser.all("#dead tbody tr").size() == 1);
        browser.click("#destinations", "Next");
        browser.awaitText("#destinations tbody", "d200", topic);
        browser.type("#destinations input", "D15");
        await().until(() -> browser.all("#destinations tbody tr").size() == 10);
    }

    @Test
    void isReadOnlyByDefaultAndWorksOnAManagementPort() {
        int port = Loopback.freePort();
        App app = app().withActuator()
                .with(
                        "management.server.port=" + port,
                        "management.server.address=" + Loopback.HOST,
                        "management.endpoints.web.path-mapping.outboxui=ui/outbox")
                .start();
        browser.open(Loopback.HOST + ":" + port, "/actuator/ui/outbox");
        browser.awaitText("#verdict", "Nothing pending");
        browser.awaitText("#publisher", "Read-only");

        app.bean(OutboxOperations.class).pause(topic);
        browser.awaitText("#destinations", "Paused");
        assertThat(browser.all("button").stream()
                        .filter(WebElement::isDisplayed)
                        .map(WebElement::getText))
                .containsExactly("Find by id");
    }

    @Test
    void aBusyOutboxIsAccessibleAtBothWidths() throws IOException {
        KAFKA.createTopic("invoices", 1, Map.of("cleanup.policy", "compact"));
        KAFKA.createTopic("shipments", 1, Map.of("max.message.bytes", "2000"));
        App app = appWithDefaults().withActuator().with(WRITABLE).start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        operations.pause("newsletters");
        app.commit("reminders", ScheduleSuite.later("0", Instant.now().plusSeconds(7300), null));
        Stream.of("invoices", "shipments").forEach(name -> app.commit(name, new byte[3000]));
        operations.park(
                await().until(() -> operations.held(new ListRequest("shipments", null, 1)), held -> !held.isEmpty())
                        .get(0)
                        .id(),
                "Label too large; the carrier has been told");
        browser.open(app);

        for (int round = 1; round <= 4; round++) {
            app.inTransaction(() -> numbers(40)
                    .forEach(number ->
                            Stream.of("invoices", "newsletters", "orders").forEach(name -> app.send(name, number))));
            browser.awaitText("#pending", "" + (1 + 80 * round));
        }
        browser.awaitText("#verdict", "Held");
        browser.awaitText("#scheduled", "for reminders", "in 2 h");
        await().until(() -> browser.find("#destinations tbody")
                .getText()
                .matches("(?s).*orders\\s+(Flowing|Nothing pending)\\s+[1-9].*"));

        assertThat(browser.inspect("busy")).isEmpty();
        browser.click("#held", "Park…");
        assertThat(browser.inspect("dialog")).isEmpty();

        browser.driver.executeScript(
                "Object.assign(document.querySelector('dialog h2').style, { color: '#999', width: '900px' })");
        assertThat(String.join(" ", browser.inspect("spoilt"))).contains("color-contrast", "scrolls sideways");
    }
}
