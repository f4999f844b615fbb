package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.SqlServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the README and the pages under docs true to the code. */
class DocumentationTests extends EndToEnd {

    private static final Path PROJECT = Path.of("../../..");

    /** What the examples leave out. */
    private static final String SURROUNDINGS = """
            import dev.scsoutbox.publish.*;
            import dev.scsoutbox.publish.archive.json.JsonMapper;
            import dev.scsoutbox.inbox.Inbox;
            import dev.scsoutbox.test.*;
            import java.util.function.*;
            import java.time.*;
            import dev.scsoutbox.schedule.OutboxSchedule;
            import org.springframework.kafka.core.KafkaTemplate;
            import org.springframework.messaging.support.MessageBuilder;
            import java.nio.charset.StandardCharsets;
            import tools.jackson.databind.ObjectMapper;
            import org.junit.jupiter.api.*;
            import org.springframework.beans.factory.annotation.Autowired;
            import org.springframework.boot.test.context.SpringBootTest;
            import org.springframework.cloud.stream.binder.test.*;
            import org.springframework.kafka.annotation.KafkaListener;
            import org.springframework.messaging.handler.annotation.Header;
            import static org.assertj.core.api.Assertions.assertThat;
            import javax.sql.DataSource;
            import org.springframework.data.mongodb.*;
            import org.springframework.beans.factory.annotation.Qualifier;
            import org.springframework.boot.context.properties.ConfigurationProperties;
            import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
            import org.springframework.cloud.stream.function.StreamBridge;
            import org.springframework.context.annotation.*;
            import org.springframework.data.repository.CrudRepository;
            import org.springframework.jdbc.core.simple.JdbcClient;
            import org.springframework.stereotype.Service;
            import org.springframework.transaction.annotation.Transactional;

            class Example {
                record Order(String id) {}
                CrudRepository<Order, String> orders;
                StreamBridge streamBridge;
                Inbox inbox;
                interface Orders { void place(Order order); }
                %s
            }""";

    private static final Pattern ADDRESS = Pattern.compile(
            "spring\\.(datasource\\.(url|username|password)|mongodb\\.uri|rabbitmq\\.host|cloud\\.stream\\.kafka\\.binder\\.brokers)");

    private Store store;

    @Override
    Store newStore() {
        return store != null ? store : super.newStore();
    }

    static Stream<String> java() throws IOException {
        String run = squeezed(Files.readString(Path.of("src/test/java/dev/scsoutbox/tests/TenantExamples.java")));
        // Those that other tests run need their own surroundings, so one that differs from its class fails to compile
        // here.
        return examples("java").filter(example -> !run.contains(squeezed(example)));
    }

    private static String squeezed(String code) {
        return StringUtils.trimAllWhitespace(code);
    }

    static Stream<String> yaml() throws IOException {
        return examples("yaml");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("java")
    void javaExamplesCompile(String example, @TempDir Path directory) throws IOException {
        Path source = Files.writeString(directory.resolve("Example.java"), SURROUNDINGS.formatted(example));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, errors, "-proc:none", source.toString()))
                .as(() -> errors.toString(UTF_8))
                .isZero();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("yaml")
    void yamlExamplesUseRealPropertiesAndPublishInEverySpelling(String example) throws IOException {
        if (example.contains("mongodb")) {
            store = MongoStore.create();
        } else if (example.contains("jdbc:mariadb")) {
            store = SqlStore.on(SqlServer.MARIADB);
        }
        Map<String, Object> others = App.yaml(example);
        // The servers are the test's own.
        others.keySet().removeIf(ADDRESS.asMatchPredicate());
        Map<String, Object> own = new HashMap<>(others);
        own.keySet().removeIf(name -> !name.startsWith("scs-outbox."));
        others.keySet().removeAll(own.keySet());
        assertThat(own.keySet().stream().map(name -> name.replaceFirst("\\[\\d+]$", "")))
                .isSubsetOf(properties());

        App clean = app().with(others).with(own).start();
        clean.commit("out", "0");
        if (own.containsKey("scs-outbox.cdc.enabled")) {
            assertThat(((SqlStore) store())
                            .jdbc()
                            .queryForObject("SELECT CAST(TRANSACTION_ID AS text) FROM SCS_OUTBOX", String.class))
                    .isNotEmpty();
        } else {
            assertThat(drained(topic)).containsExactly("0");
        }

        for (Spelling spelling : own.isEmpty() ? List.<Spelling>of() : List.of(Spelling.values())) {
            App.Builder builder = app().with(others);
            own.forEach((name, value) -> spelling.set(builder, name, value));
            try (App app = builder.start()) {
                assertThat(settingsOf(app)).as(spelling.name()).isEqualTo(settingsOf(clean));
            }
        }
    }

    /** A feature that is off has no bean for its settings. */
    private static Set<Object> settingsOf(App app) {
        return app.context().getBeansWithAnnotation(ConfigurationProperties.class).values().stream()
                .filter(bean ->
                        bean instanceof Record && bean.getClass().getName().startsWith("dev.scsoutbox"))
                .collect(Collectors.toSet());
    }

    @Test
    void theReferenceListsEveryProperty() throws IOException {
        String page = Files.readString(PROJECT.resolve("docs/configuration.md"));
        Stream<String> listed = Pattern.compile("^\\| `([a-z.-]+)` \\|", Pattern.MULTILINE)
                .matcher(page)
                .results()
                .map(row -> "scs-outbox." + row.group(1));

        assertThat(listed).containsExactlyInAnyOrderElementsOf(properties());
    }

    @Test
    void linksLeadSomewhere() throws IOException {
        for (Path page : pages()) {
            Matcher link = Pattern.compile("]\\(([^)#]*)#?([^)]*)").matcher(Files.readString(page));
            while (link.find()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).exists();
                if (!link.group(2).isEmpty()) {
                    assertThat(anchorsOf(target)).as("anchors of %s", target).contains(link.group(2));
                }
            }
        }
    }

    private static Stream<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-'));
    }

    /** The properties that an IDE offers, each of which must have its help. */
    private static List<String> properties() throws IOException {
        List<String> names = new ArrayList<>();
        for (Resource file : new PathMatchingResourcePatternResolver()
                .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
            for (JsonNode property :
                    JsonMapper.shared().readTree(file.getContentAsByteArray()).path("properties")) {
                if (property.path("name").asString().startsWith("scs-outbox.")) {
                    assertThat(property.has("description"))
                            .as(property.toString())
                            .isTrue();
                    names.add(property.path("name").asString());
                }
            }
        }
        return names;
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(PROJECT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(PROJECT.resolve("README.md")),
                            docs.filter(path -> path.toString().endsWith(".md")))
                    .sorted()
                    .toList();
        }
    }

    private static Stream<String> examples(String language) throws IOException {
        List<String> examples = new ArrayList<>();
        for (Path page : pages()) {
            Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                    .matcher(Files.readString(page))
                    .results()
                    .forEach(block -> examples.add(block.group(1)));
        }
        return examples.stream();
    }
}
