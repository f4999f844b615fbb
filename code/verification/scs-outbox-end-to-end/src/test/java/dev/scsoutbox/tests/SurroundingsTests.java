package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.ServerApi;
import com.mongodb.ServerApiVersion;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.inbox.Inbox;
import dev.scsoutbox.servers.Loopback;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.servers.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.mongodb.autoconfigure.MongoClientSettingsBuilderCustomizer;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ClassPathResource;

/** What applications have around the outbox. {@code scripts/adopt} has those that need a build of their own. */
class SurroundingsTests extends EndToEnd {

    private static final List<String> FILES =
            List.of("jdbc/schema", "jdbc/shedlock", "jdbc/cdc", "jdbc/publication", "archive/schema", "inbox/schema");

    private static final String[] EVERYTHING = {
        "scs-outbox.publishing.archive.enabled=true", "scs-outbox.inbox.enabled=true", "scs-outbox.metrics.enabled=true"
    };

    @ParameterizedTest
    @EnumSource(names = {"FLYWAY", "LIQUIBASE"})
    void aMigrationToolRunsTheShippedFilesForAUserWithoutDdlRights(Technology tool, @TempDir Path directory)
            throws IOException {
        StringBuilder changelog = new StringBuilder("databaseChangeLog:\n");
        for (String name : FILES) {
            String file = "dev/scsoutbox/" + name + "-postgresql.sql";
            Files.write(
                    directory.resolve("V" + (FILES.indexOf(name) + 1) + "__outbox.sql"),
                    new ClassPathResource(file).getContentAsByteArray());
            changelog.append(
                    "- changeSet: {id: %s, author: app, changes: [sqlFile: {path: 'classpath:%s', splitStatements: false}]}\n"
                            .formatted(name, file));
        }
        Files.writeString(directory.resolve("changelog.yaml"), changelog);
        ((SqlStore) store()).jdbc().execute("""
                CREATE ROLE %1$s LOGIN;
                ALTER DEFAULT PRIVILEGES GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO %1$s""".formatted(tool));
        String name = tool.name().toLowerCase(Locale.ROOT);

        App app = app().using(tool)
                .using(Technology.METRICS)
                .with(EVERYTHING)
                .with(
                        "scs-outbox.cdc.capture=true",
                        "spring.datasource.username=" + name,
                        "spring." + name + ".user=postgres",
                        "spring.flyway.locations=filesystem:" + directory,
                        "spring.liquibase.analytics-enabled=false",
                        "spring.liquibase.change-log=file:" + directory.resolve("changelog.yaml"))
                .start();
        app.commit("out", "0");

        assertThat(drained(topic)).containsExactly("0");
        assertThat(store().archive()).hasSize(1);
    }

    static class Echo {
        @Bean
        Function<String, String> echo() {
            return text -> text;
        }
    }

    @Test
    void everythingWorksUnderLazyInitialization() {
        String echoes = newTopic();
        App.Builder builder = app().withActuator()
                .source(Echo.class)
                .binding("echo-in-0", topic)
                .binding("echo-out-0", echoes)
                .with(EVERYTHING)
                .with(
                        "spring.main.lazy-initialization=true",
                        "spring.cloud.function.definition=echo",
                        "stream.bindings.echo-in-0.group=" + topic);
        App app = builder.start();

        app.begin(() -> app.send("out", "rolled back")).close();
        app.commit("out", "0");

        awaitValues(echoes, "0");
        assertThat(((SqlStore) store()).jdbc().queryForList("SELECT ID FROM SCS_INBOX"))
                .hasSize(1);
        await().until(() -> store().archive().size() == 2);
        assertThat(app.get("/actuator/prometheus").getBody())
                .contains("outbox_messages_pending", "outbox_publishing_messages_total");
        assertThat(builder.with("scs-outbox.bindings.exclusions=ouf").failure()).contains("Correct the name");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQL", "MONGODB"})
    void aTrainingRunNeedsNoDatabase(Technology technology) {
        String nowhere = Loopback.HOST + ":" + Loopback.freePort();
        Workspace workspace = closing(new Workspace("training"));

        workspace.run(
                Workspace.java(
                        "-Dspring.context.exit=onRefresh",
                        Trainee.class.getName(),
                        "--" + Technology.PROPERTY + "=" + technology,
                        "--spring.main.web-application-type=none",
                        "--spring.main.sources="
                                + (technology == Technology.MONGODB ? MongoStore.Transactions.class : App.Plain.class)
                                        .getName(),
                        "--spring.datasource.url=jdbc:postgresql://" + nowhere + "/shop",
                        "--spring.mongodb.uri=mongodb://" + nowhere + "/shop",
                        "--spring.cloud.stream.default-binder=kafka",
                        "--spring.cloud.stream.kafka.binder.brokers=" + nowhere,
                        "--spring.cloud.stream.bindings.out.destination=orders",
                        "--scs-outbox.publishing.archive.enabled=true",
                        "--scs-outbox.inbox.enabled=true"),
                Map.of());

        assertThat(workspace.log())
                .contains("Starting SurroundingsTests.Trainee")
                .doesNotContain("Creating binder", "Started");
    }

    @EnableAutoConfiguration
    static class Trainee {
        public static void main(String[] args) {
            SpringApplication.run(Trainee.class, args);
            throw new IllegalStateException("A training run ends before it starts");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, preferQueryMode=simple",
        "POSTGRESQL, reWriteBatchedInserts=true&prepareThreshold=0",
        "MARIADB, useServerPrepStmts=true&useAffectedRows=true",
        "MYSQL, useServerPrepStmts=true&rewriteBatchedStatements=true&connectionTimeZone=-09:00"
    })
    void worksWithCommonSettingsOfDriversAndProducers(SqlServer server, String options, CapturedOutput log) {
        SqlStore store = SqlStore.on(server);
        App.Builder builder = app().using(Technology.METRICS).with(EVERYTHING);
        store.configure(builder);
        App app = builder.with(
                        "spring.datasource.url=" + store.database().url() + "?" + options,
                        "scs-outbox.publishing.archive.json-payload-enabled=true",
                        "spring.kafka.producer.properties.delivery.timeout.ms=30000")
                .start();

        // Two destinations take turns, so that neither has a contiguous range of positions.
        app.inTransaction(() -> numbers(3)
                .forEach(number -> List.of("out", topic + "-other").forEach(binding -> app.send(binding, number))));

        awaitValues(topic, "0", "1", "2");
        await().until(() -> store.pending() == 0 && store.archive().size() == 6);
        assertThat(Stream.of(1, 2).map(delivery -> app.bean(Inbox.class).once("stock", "hunter2", () -> {})))
                .containsExactly(true, false);
        assertThat(log.getAll()).doesNotContain("hunter2");
    }

    @Test
    void aMongoClientThatIsLimitedToTheStableApiFailsStartUp() {
        App.Builder app = new App.Builder(this::closing)
                .bean(
                        "strict",
                        MongoClientSettingsBuilderCustomizer.class,
                        settings -> settings.serverApi(ServerApi.builder()
                                .version(ServerApiVersion.V1)
                                .strict(true)
                                .build()));
        MongoStore.create().configure(app);

        assertThat(app.failure()).contains("Remove strict(true)");
    }
}
