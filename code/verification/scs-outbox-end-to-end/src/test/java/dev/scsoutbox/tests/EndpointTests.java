package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.StreamUtils;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The endpoint, health and the further meters, over HTTP. */
class EndpointTests extends EndToEnd {

    private static final String OUTBOX = "/actuator/outbox";
    private static final String WRITABLE = "management.endpoint.outbox.access=unrestricted";

    @Test
    void anOperatorMendsARefusedMessageThroughTheOtherInstance(CapturedOutput log) throws IOException {
        KAFKA.createTopic(topic, 1, Map.of("max.message.bytes", "2000"));
        String[] settings = {
            WRITABLE,
            "scs-outbox.health.max-age=1s",
            "management.endpoint.health.show-details=always",
            "scs-outbox.metrics.enabled=true"
        };
        App holder = app().withActuator().with(settings).start();
        App other = app().withActuator()
                .with(settings)
                .with("scs-outbox.publishing.scheduler.cron-expression=-")
                .start();
        holder.commit(
                "out",
                "0",
                MessageBuilder.fromMessage(keyed("hunter2", "1" + " ".repeat(3000) + "hunter2"))
                        .setHeader("note", "hunter2")
                        .build(),
                "2");

        await().until(() ->
                json(other, "/actuator/health/outbox").path("status").asString().equals("DEGRADED"));
        assertThat(json(other, "/actuator/health").path("status").asString()).isEqualTo("UP");
        assertThat(json(other, "/actuator/health/outbox").at("/details/reason").asString())
                .contains(topic);
        JsonNode held = json(other, OUTBOX + "/held").get(0);
        String id = held.path("id").asString();
        assertThat(held.path("errorClass").asString()).endsWith("RecordTooLargeException");
        assertThat(json(other, OUTBOX).at("/destinations/0/heldGroups").asInt()).isOne();
        assertThat(json(other, OUTBOX).path("lockHolder").asString()).isNotBlank();
        assertThat(json(other, OUTBOX + "/messages/" + id.toUpperCase(Locale.ROOT))
                        .toString())
                .contains("\"pending\"", "\"note\"");
        assertThat(other.get("/actuator/prometheus").getBody())
                .contains("outbox_groups_held 1.0", "outbox_relay_active 0.0")
                .containsPattern("outbox_messages_oldest_age_seconds [1-9]");

        assertThat(post(other, "park", Map.of("id", id, "reason", "too large")).getBody())
                .contains("\"count\":1");
        assertThat(drained(topic)).containsExactly("0", "2");
        assertThat(json(other, OUTBOX + "/dead-letters?destination=" + topic)
                        .at("/0/reason")
                        .asString())
                .isEqualTo("too large");
        await().until(() ->
                json(other, "/actuator/health/outbox").path("status").asString().equals("UP"));
        assertMonitoringMatches(holder.get("/actuator/prometheus").getBody());

        KAFKA.configureTopic(topic, "max.message.bytes", "1000000");
        post(other, "requeue", Map.of("id", id));
        awaitPending(0);
        assertThat(header(records(topic).get(2), "scs-outbox-id")).isEqualTo(id);
        assertThat(log)
                .contains("An anonymous user did park on \"" + id + "\", with a count of 1")
                .doesNotContain("hunter2");
    }

    @Test
    void saysWhatAPauseReallyDidAndShowsOneThatIsForgotten() {
        App app = app().withActuator()
                .with(
                        WRITABLE,
                        "scs-outbox.publishing.paused-destinations=" + topic,
                        "scs-outbox.metrics.enabled=true",
                        "scs-outbox.metrics.max-destinations=1",
                        "management.endpoint.health.show-details=always")
                .start();
        BiFunction<String, String, String> say =
                (action, name) -> post(app, action, Map.of("destination", name)).getBody();

        assertThat(say.apply("pause", topic.toUpperCase(Locale.ROOT)))
                .contains("nothing is paused", "one called " + topic);
        assertThat(say.apply("pause", topic + ",b")).contains("nothing is paused");
        assertThat(say.apply("retry", "nowhere")).contains("\"count\":0", "No destination of this name is known");
        assertThat(say.apply("pause", "future")).contains("stops nothing yet");
        assertThat(say.apply("pause", topic)).contains("Paused on every instance");
        assertThat(say.apply("resume", topic)).contains("The pause is lifted", "paused-destinations pauses it");

        app.commit("out", keyed("hunter2", "0"));
        await().untilAsserted(() -> assertThat(app.get("/actuator/prometheus").getBody())
                .contains(
                        "outbox_destinations_paused 2.0",
                        "outbox_destination_pending{destination=\"" + topic + "\"} 1.0")
                .doesNotContain("future"));
        assertThat(json(app, "/actuator/health/outbox").at("/details/state").asString())
                .isEqualTo("paused");
        assertThat(post(app, "find", Map.of("destination", topic, "keyBase64", "aHVudGVyMg=="))
                        .getBody())
                .contains("\"pending\"", "\"paused\":true")
                .doesNotContain("hunter2", "aHVudGVyMg");
    }

    @Test
    void theAlertRulesPassTheirUnitTests() throws IOException, InterruptedException {
        Process promtool = new ProcessBuilder(
                        Workspace.programs("promtool").resolve("promtool").toString(),
                        "test",
                        "rules",
                        "src/test/resources/alerts.yaml")
                .redirectErrorStream(true)
                .start();
        String said = StreamUtils.copyToString(promtool.getInputStream(), UTF_8);
        assertThat(promtool.waitFor()).as(said).isZero();
    }

    @Test
    void isHiddenAndThenReadOnlyByDefault() {
        App hidden = app().withActuator()
                .with("management.endpoints.web.exposure.include=health")
                .start();
        assertThat(Stream.of(OUTBOX, "/actuator/outboxui")
                        .map(path -> hidden.get(path).getStatusCode().value()))
                .containsOnly(404);

        App app = app().withActuator().start();
        for (String action : List.of("erase", "pause", "resume", "retry", "park", "requeue", "replay")) {
            assertThat(post(app, action, Map.of("destination", topic))
                            .getStatusCode()
                            .value())
                    .isEqualTo(405);
        }
        assertThat(delete(app, "/dead-letters/" + UUID.randomUUID())
                        .getStatusCode()
                        .value())
                .isEqualTo(405);
        assertThat(json(app, OUTBOX).path("destinations").findValuesAsString("name"))
                .containsExactly(topic);
    }

    @Test
    void refusesFormsAndNamesABadArgument() {
        App app = app().withActuator()
                .captureOnly()
                .with(WRITABLE, "scs-outbox.publishing.archive.enabled=true")
                .start();
        for (MediaType type :
                List.of(MediaType.APPLICATION_FORM_URLENCODED, MediaType.TEXT_PLAIN, MediaType.MULTIPART_FORM_DATA)) {
            assertThat(app.http()
                            .post()
                            .uri(OUTBOX + "/pause?destination=*")
                            .contentType(type)
                            .retrieve()
                            .toBodilessEntity()
                            .getStatusCode()
                            .isError())
                    .isTrue();
        }
        assertThat(app.http()
                        .post()
                        .uri(OUTBOX + "/pause?destination=*")
                        .retrieve()
                        .toBodilessEntity()
                        .getStatusCode()
                        .value())
                .isEqualTo(415);
        assertThat(json(app, OUTBOX).path("allPaused").asBoolean()).isFalse();

        app.commit("out", "0");
        String pending = store().ids().get(0);
        Map<String, Object> span =
                Map.of("destination", topic, "from", "2020-01-01T00:00:00+02:00", "to", " 2099-01-01t00:00:00z ");
        BiFunction<String, Object, ResponseEntity<String>> replayWith = (name, value) -> {
            Map<String, Object> body = new HashMap<>(span);
            body.put(name, value);
            return post(app, "replay", body);
        };
        assertAnswer(
                400,
                "limit",
                app.get(OUTBOX + "/held?limit=1001"),
                app.get(OUTBOX + "/held?limit=0"),
                app.get(OUTBOX + "/dead-letters?limit=many"));
        assertAnswer(400, "after", app.get(OUTBOX + "/held?after=a b"), replayWith.apply("after", "x"));
        assertAnswer(
                400,
                "id",
                app.get(OUTBOX + "/messages/é"),
                post(app, "park", Map.of()),
                post(app, "retry", Map.of("id", pending, "destination", topic)));
        assertAnswer(
                400, "destination", post(app, "pause", Map.of()), post(app, "resume", Map.of("destination", "a\0")));
        assertAnswer(400, "reason", post(app, "park", Map.of("id", pending, "reason", "x".repeat(1001))));
        assertAnswer(
                400, "from", replayWith.apply("from", "2020-01-01T00:00:00"), replayWith.apply("from", "yesterday"));
        assertAnswer(400, "to", replayWith.apply("to", "2019-01-01T00:00:00Z"));
        assertAnswer(400, "dryrun", replayWith.apply("dryrun", "false"));
        assertAnswer(400, "limt", app.get(OUTBOX + "/held?limt=5"));
        assertAnswer(
                400,
                "key",
                post(app, "find", Map.of("destination", topic)),
                post(app, "erase", Map.of("destination", topic, "key", "")));
        assertAnswer(400, "dryRun", replayWith.apply("dryRun", "perhaps"));
        assertAnswer(
                404, "id", app.get(OUTBOX + "/messages/" + UUID.randomUUID()), delete(app, "/dead-letters/nothing"));
        assertAnswer(
                409,
                null,
                post(app, "park", Map.of("id", pending)),
                post(app, "retry", Map.of("id", pending)),
                post(app, "requeue", Map.of("id", pending)),
                delete(app, "/dead-letters/" + pending));
        assertAnswer(404, null, app.get(OUTBOX + "/nothing"), post(app, "nothing", Map.of()));
        assertThat(store().pending()).isOne();
    }

    @Test
    void replaysTenThousandACallAndOnlyCountsByDefault() {
        App app = app().withActuator()
                .captureOnly()
                .with(WRITABLE, "scs-outbox.publishing.archive.enabled=true")
                .start();
        ((SqlStore) store()).jdbc().update("""
                INSERT INTO SCS_OUTBOX_ARCHIVE (ID, ARCHIVED_AT, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, SERIALIZATION, BINDING_NAME, SEQ)
                SELECT 'id' || n, now(), now(), 'd', '{}', '', 'none', 'out', n FROM generate_series(1, 10004) n""");
        Map<String, Object> body =
                new HashMap<>(Map.of("destination", "d", "from", "2020-01-01T00:00:00Z", "to", "2099-01-01T00:00:00Z"));
        String counted = post(app, "replay", body).getBody();
        assertThat(counted).contains("\"matched\":10000", "\"replayed\":0");
        // As a copy from the first call would be.
        ((SqlStore) store()).jdbc().update("UPDATE SCS_OUTBOX_ARCHIVE SET CAPTURED_AT = now() WHERE SEQ = 10004");

        body.putAll(Map.of(
                "after", JsonMapper.shared().readTree(counted).path("after").asString(), "dryRun", false));
        assertThat(post(app, "replay", body).getBody())
                .contains("\"replayed\":3")
                .doesNotContain("\"after\":\"");
        assertThat(store().ids()).containsExactly("id10001", "id10002", "id10003");
    }

    @Test
    void anOutageParksNothingAndAnUnreadableStoreOnlyDegrades() {
        KafkaBroker broker = closing(new KafkaBroker());
        App app = app().withActuator()
                .with(
                        "kafka.binder.brokers=" + broker.address(),
                        "scs-outbox.publishing.retry.max-attempts=1",
                        "management.endpoint.health.show-components=always",
                        "scs-outbox.metrics.enabled=true")
                .start();
        app.commit("out", "0");
        await().until(() -> app.get("/actuator/prometheus").getBody().matches("(?s).*reason=\"unreachable\"} [3-9].*"));
        assertThat(json(app, OUTBOX + "/held").at("/0/attempts").asInt(-1)).isZero();
        assertThat(json(app, OUTBOX).at("/destinations/0/unreachableSince").asString())
                .startsWith("20");

        broker.start();
        awaitPending(0);
        assertThat(records(broker, topic)).hasSize(1);
        assertThat(json(app, OUTBOX).path("deadLetters").asInt()).isZero();
        ((SqlStore) store()).jdbc().execute("DROP TABLE SCS_OUTBOX_STATE");
        await().until(() ->
                json(app, "/actuator/health/outbox").path("status").asString().equals("DEGRADED"));
    }

    /** Every meter that the shipped rules and dashboard query is in a real scrape. */
    private static void assertMonitoringMatches(String scrape) throws IOException {
        String dashboard = Files.readString(Path.of("../../../docs/monitoring/grafana-dashboard.json"));
        String rules = Files.readString(Path.of("../../../docs/monitoring/prometheus-rules.yaml"));
        String queries = JsonMapper.shared().readTree(dashboard).findValuesAsString("expr") + ""
                + new Yaml().<Object>load(rules);
        assertThat(Pattern.compile("outbox_[a-z_]+")
                        .matcher(queries)
                        .results()
                        .map(MatchResult::group)
                        .distinct())
                .hasSizeGreaterThan(7)
                .allSatisfy(meter -> assertThat(scrape).containsPattern("(?m)^" + meter + "[ {]"));
    }

    private static void assertAnswer(int status, String argument, ResponseEntity<?>... answers) {
        for (ResponseEntity<?> answer : answers) {
            assertThat(answer.getStatusCode().value()).as("%s", answer).isEqualTo(status);
            assertThat(JsonMapper.shared()
                            .readTree((String) answer.getBody())
                            .path("argument")
                            .stringValue(null))
                    .isEqualTo(argument);
        }
    }

    private static JsonNode json(App app, String path) {
        ResponseEntity<String> answer = app.get(path);
        assertThat(answer.getStatusCode().value()).as(answer.getBody()).isEqualTo(200);
        assertThat(answer.getBody()).doesNotContain("hunter2", "aHVudGVyMg");
        return JsonMapper.shared().readTree(answer.getBody());
    }

    private static ResponseEntity<String> post(App app, String action, Map<String, Object> body) {
        return app.http()
                .post()
                .uri(OUTBOX + "/" + action)
                .contentType(MediaType.APPLICATION_JSON)
                .body(body)
                .retrieve()
                .toEntity(String.class);
    }

    private static ResponseEntity<String> delete(App app, String path) {
        return app.http()
                .method(HttpMethod.DELETE)
                .uri(OUTBOX + path)
                .retrieve()
                .toEntity(String.class);
    }
}
