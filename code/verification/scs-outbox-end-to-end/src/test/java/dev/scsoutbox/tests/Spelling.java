package dev.scsoutbox.tests;

import dev.scsoutbox.fixtures.App;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Ways in which people write the same setting. Each turns a name and a value into theirs. */
enum Spelling {
    CAMEL_CASE(
            name -> Pattern.compile("(?<!^scs)-(\\w)")
                    .matcher(name)
                    .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT)),
            value -> value),
    SPACES_AND_OTHER_WORDS(
            name -> name.replaceAll("(?<!^scs)-", "_"),
            value -> " "
                    + Map.of("true", "Yes", "KAFKA_MESSAGE_KEY", "kafka-message-key")
                            .getOrDefault(value, value) + " "),
    ENVIRONMENT(
            name -> name.replace("-", "")
                    .replaceAll("[.\\[]", "_")
                    .replace("]", "")
                    .toUpperCase(Locale.ROOT),
            value -> value),
    ENVIRONMENT_WITH_UNDERSCORES(
            name -> name.replaceAll("[-.\\[]", "_").replace("]", "").toUpperCase(Locale.ROOT),
            value -> value.replace("true", "TRUE"));

    @SuppressWarnings("ImmutableEnumChecker") // They have no state.
    private final UnaryOperator<String> names;

    @SuppressWarnings("ImmutableEnumChecker")
    private final UnaryOperator<String> values;

    Spelling(UnaryOperator<String> names, UnaryOperator<String> values) {
        this.names = names;
        this.values = values;
    }

    void set(App.Builder app, String name, Object value) {
        Map<String, Object> setting = Map.of(names.apply(name), values.apply(value.toString()));
        if (name().startsWith("ENVIRONMENT")) {
            app.withEnvironment(setting);
        } else {
            app.with(setting);
        }
    }
}
