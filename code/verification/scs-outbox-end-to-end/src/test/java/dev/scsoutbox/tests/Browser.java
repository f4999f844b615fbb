package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.servers.Loopback;
import dev.scsoutbox.servers.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.springframework.core.io.ClassPathResource;

/** Headless Chromium, which can reach nothing but loopback. */
final class Browser implements AutoCloseable {

    final ChromeDriver driver;

    Browser() {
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
                        "--window-size=1240,1100",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Loopback.HOST);
        if (Workspace.AS_ROOT) {
            // Chromium refuses to start as root with its sandbox.
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(programs.resolve("chromedriver").toFile())
                        .build(),
                options);
    }

    static int portOf(App app) {
        return app.context().getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    void open(App app) {
        open(Loopback.HOST + ":" + portOf(app), "/actuator/outboxui");
    }

    void open(String address, String path) {
        driver.get("http://" + address + path);
    }

    WebElement find(String css) {
        return await().ignoreExceptions().until(() -> driver.findElement(By.cssSelector(css)), WebElement::isDisplayed);
    }

    List<WebElement> all(String css) {
        return driver.findElements(By.cssSelector(css));
    }

    void awaitText(String css, String... parts) {
        await().ignoreExceptions()
                .untilAsserted(
                        () -> assertThat(driver.findElement(By.cssSelector(css)).getText())
                                .contains(parts));
    }

    /** The first that has this label and can be pressed. */
    WebElement button(String css, String label) {
        return await().ignoreExceptions()
                .until(
                        () -> all(css + " button:not([aria-disabled=true])").stream()
                                .filter(button -> button.getText().equals(label))
                                .findFirst()
                                .orElseThrow(),
                        WebElement::isDisplayed);
    }

    void click(String css, String label) {
        inView(button(css, label)).click();
    }

    void doubleClick(WebElement element) {
        new Actions(driver).doubleClick(inView(element)).perform();
    }

    void point(WebElement element) {
        new Actions(driver).moveToElement(inView(element)).perform();
    }

    void type(String css, String text) {
        WebElement field = find(css);
        field.clear();
        field.sendKeys(text);
    }

    double top(WebElement element) {
        return ((Number) driver.executeScript("return arguments[0].getBoundingClientRect().top", element))
                .doubleValue();
    }

    /** What axe-core finds against WCAG 2.2 AA, and whether the page scrolls sideways. It leaves a screenshot of each look under {@code target}. */
    List<String> inspect(String name) throws IOException {
        List<String> findings = new ArrayList<>();
        driver.executeScript(new ClassPathResource("axe.min.js").getContentAsString(UTF_8));
        for (int width : List.of(375, 1240)) {
            driver.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of(
                            "width",
                            width,
                            "height",
                            width < 800 ? 2100 : 1200,
                            "deviceScaleFactor",
                            1,
                            "mobile",
                            false));
            for (String scheme : List.of("dark", "light")) {
                driver.executeCdpCommand(
                        "Emulation.setEmulatedMedia",
                        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
                Object violations = driver.executeAsyncScript("""
        axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"] }).then((result) => arguments[0]([
          ...result.violations.map((each) => each.id + " at " + each.nodes.map((node) => node.target)),
          ...[...document.querySelectorAll("html, .card, dialog")].filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.nodeName + " scrolls sideways")]))""");
                ((List<?>) violations).forEach(violation -> findings.add(width + " " + scheme + ": " + violation));
                Files.write(
                        Path.of("target/page-%s-%d-%s.png".formatted(name, width, scheme)),
                        driver.getScreenshotAs(OutputType.BYTES));
            }
        }
        driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        return findings;
    }

    private WebElement inView(WebElement element) {
        driver.executeScript("arguments[0].scrollIntoView({ block: 'center' })", element);
        return element;
    }

    @Override
    public void close() {
        driver.quit();
    }
}
