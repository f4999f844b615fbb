package dev.scsoutbox.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.util.function.ThrowingFunction;
import org.springframework.util.function.ThrowingSupplier;
import tools.jackson.databind.json.JsonMapper;

/** The keys of the library's properties. Boot ignores any other, so a typing mistake would silently leave a default. */
record KnownKeys(List<String> keys) {

    private static final String METADATA = "META-INF/spring-configuration-metadata.json";
    private static final int MAX_TYPOS = 2;

    /** Reads the keys from each module's metadata for IDEs, which also lists the keys of features that are off. */
    static KnownKeys fromMetadata() {
        Resource[] files = ThrowingSupplier.of(
                        () -> new PathMatchingResourcePatternResolver(KnownKeys.class.getClassLoader())
                                .getResources("classpath*:" + METADATA))
                .get();
        return new KnownKeys(Stream.of(files)
                .map(ThrowingFunction.of((Resource file) -> file.getContentAsString(UTF_8)))
                .filter(json -> json.contains("\"scs-outbox"))
                .flatMap(json ->
                        JsonMapper.shared().readTree(json).path("properties").valueStream())
                .map(property -> property.path("name").asString())
                .filter(name -> name.startsWith("scs-outbox."))
                .toList());
    }

    /** Throws for a near miss of a known key, and warns of any other unknown one. */
    void check(ConfigurableEnvironment environment) {
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed) {
                Stream.of(listed.getPropertyNames())
                        .filter(name -> letters(name).startsWith("scsoutbox"))
                        .forEach(name -> check(name, source));
            }
        }
    }

    private void check(String name, PropertySource<?> source) {
        String key = name.replaceFirst("(\\[\\d+]|[._]\\d+_?)$", "");
        Map<String, Object> alone = Map.of(key, "");
        // Let Boot decide which spellings match a property. Its rules differ for environment variables.
        ConfigurationPropertySource spelt = requireNonNull(ConfigurationPropertySource.from(
                key.contains(".") && !(source instanceof SystemEnvironmentPropertySource)
                        ? new MapPropertySource("key", alone)
                        : new SystemEnvironmentPropertySource(
                                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, alone)));
        if (keys.stream()
                .anyMatch(known -> spelt.getConfigurationProperty(ConfigurationPropertyName.of(known)) != null)) {
            return;
        }
        String problem = LogFormatUtils.formatValue(name, true) + " is no property of the outbox.";
        ToIntFunction<String> typos = known -> distance(letters(key), letters(known));
        keys.stream()
                .min(Comparator.comparingInt(typos))
                .filter(known -> typos.applyAsInt(known) <= MAX_TYPOS)
                .ifPresent(meant -> {
                    throw new OutboxConfigurationException(
                            problem,
                            "Write %s, or in the environment %s."
                                    .formatted(
                                            meant,
                                            meant.replace("-", "")
                                                    .replace('.', '_')
                                                    .toUpperCase(Locale.ROOT)));
                });
        LogFactory.getLog(KnownKeys.class).warn(problem + " It is ignored");
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    /** How many letters must be added, dropped or changed to make one text of the other. */
    private static int distance(String one, String other) {
        int[] row = IntStream.rangeClosed(0, other.length()).toArray();
        for (int i = 1; i <= one.length(); i++) {
            int[] above = row.clone();
            row[0] = i;
            for (int j = 1; j <= other.length(); j++) {
                int changed = above[j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
                row[j] = Math.min(changed, Math.min(above[j], row[j - 1]) + 1);
            }
        }
        return row[other.length()];
    }

    /** Keeps the metadata in a native image. */
    static class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            hints.resources().registerPattern(METADATA);
        }
    }
}
