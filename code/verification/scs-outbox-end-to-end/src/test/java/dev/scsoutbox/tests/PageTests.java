package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.Loopback;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.servers.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** The page, in a real browser. It leaves screenshots under {@code target}. */
class PageTests extends EndToEnd {

    private static final String MARKUP = "<img src=x onerror=\"document.title='broken'\">";

    private static ChromeDriver browser;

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

    @BeforeAll
    static void openBrowser() {
        Path programs = Workspace.programs("chromium");
        ChromeOptions options = new ChromeOptions()
                .setBinary(programs.resolve("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1240,960",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Loopback.HOST);
        if (Workspace.AS_ROOT) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(programs.resolve("chromedriver").toFile())
                        .build(),
                options);
    }

    @AfterAll
    static void closeBrowser() {
        browser.quit();
    }

    @ParameterizedTest
    @ValueSource(strings = {"session", "spa"})
    void everyButtonWorksUnderSpringSecurity(String csrf, CapturedOutput log) {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        App app = app().withActuator()
                .using(Technology.SECURITY)
                .source(Security.class)
                .with(
                        csrf + "=true",
                        "management.endpoint.outbox.access=unrestricted",
                        "spring.security.user.name=operator",
                        "spring.security.user.password=secret",
                        "management.endpoints.web.base-path=/manage",
                        "scs-outbox.publishing.archive.enabled=true")
                .start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        app.commit("out", "keyless", "another", keyed("a", "0"));
        operations.pause(MARKUP);
        open(app, "local.server.port", "/manage/outboxui");
        browser.findElement(By.name("username")).sendKeys("operator");
        browser.findElement(By.name("password")).sendKeys("secret\n");

        awaitText("destinations", MARKUP);
        click("held", "Retry");
        awaitText("notice", "tried now");
        for (int parked = 1; parked <= 2; parked++) {
            awaitText(
                    "held",
                    operations.held(ListRequest.FIRST).stream()
                            .findFirst()
                            .map(HeldMessage::id)
                            .orElse("refused"));
            click("held", "Park…");
            browser.findElement(By.name("reason")).clear();
            browser.findElement(By.name("reason")).sendKeys(MARKUP + "\n");
            awaitText("dead-count", "" + parked);
        }
        awaitText("dead", MARKUP);
        awaitValues(topic, "0");

        click("dead", "Delete…");
        click("delete", "Delete");
        awaitText("dead-count", "1");
        KAFKA.configureTopic(topic, "cleanup.policy", "delete");
        click("dead", "Requeue");
        await().until(() -> values(topic).size() == 2 && store().pending() == 0);

        click("global", "Pause all");
        awaitText("global", "Resume all");
        click("global", "Replay…");
        browser.findElement(By.name("destination")).sendKeys(topic);
        browser.executeScript(
                "Object.assign(document.querySelector('[name=from]'), {value: '2020-01-01T00:00'}); document.querySelector('[name=to]').value = '2099-01-01T00:00'");
        click("replay", "Replay");
        awaitText("notice", "2 messages replayed");
        click("global", "Resume all");
        await().until(() -> values(topic).size() == 4);

        assertThat(browser.getTitle()).isEqualTo("Outbox");
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();
        assertThat(log).contains("\"operator\" did park");
    }

    @Test
    void isReadOnlyByDefaultAndWorksOnAManagementPort() throws IOException {
        App app = app().withActuator()
                .with(
                        "management.server.port=" + Loopback.freePort(),
                        "management.server.address=" + Loopback.HOST,
                        "management.endpoints.web.path-mapping.outboxui=ui/outbox")
                .start();
        open(app, "local.management.port", "/actuator/ui/outbox");
        awaitText("verdict", "All published");
        awaitText("holder", "Read-only");
        screenshots("empty");

        app.bean(OutboxOperations.class).pause(topic);
        app.commit("out", "0");
        awaitText("destinations", "Paused");
        assertThat(browser.findElements(By.cssSelector("main button, header button")))
                .isEmpty();
    }

    @Test
    void showsABusyOutbox() throws IOException {
        Stream.of("invoices", "shipments")
                .forEach(name -> KAFKA.createTopic(name, 1, Map.of("max.message.bytes", "2000")));
        App app = appWithDefaults()
                .withActuator()
                .with("management.endpoint.outbox.access=unrestricted", "scs-outbox.publishing.after-commit=true")
                .start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        operations.pause("newsletters");
        Stream.of("invoices", "shipments").forEach(name -> app.commit(name, new byte[3000]));
        operations.park(
                await().until(() -> operations.held(new ListRequest("shipments", null, 1)), held -> !held.isEmpty())
                        .get(0)
                        .id(),
                "Label too large; the carrier has been told");
        open(app, "local.server.port", "/actuator/outboxui");

        for (int round = 1; round <= 3; round++) {
            app.inTransaction(() -> numbers(40)
                    .forEach(number -> Stream.of("invoices", "newsletters", "newsletters")
                            .forEach(name -> app.send(name, number))));
            awaitText("pending", "" + (1 + 120 * round));
        }
        awaitText("verdict", "1 group held");
        screenshots("busy");
    }

    private static void open(App app, String port, String path) {
        browser.get(
                "http://" + Loopback.HOST + ":" + app.context().getEnvironment().getProperty(port) + path);
    }

    private static void awaitText(String id, String text) {
        await().ignoreExceptions()
                .untilAsserted(() ->
                        assertThat(browser.findElement(By.id(id)).getText()).contains(text));
    }

    private static void click(String id, String label) {
        await().ignoreExceptions()
                .untilAsserted(() -> browser.findElement(By.xpath("//*[@id='" + id + "']//button[.='" + label + "']"))
                        .click());
    }

    private static void screenshots(String name) throws IOException {
        for (String scheme : List.of("dark", "light")) {
            browser.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
            Files.write(
                    Path.of("target/page-" + name + "-" + scheme + ".png"), browser.getScreenshotAs(OutputType.BYTES));
        }
    }
}
