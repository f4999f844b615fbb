package dev.scsoutbox.serialization;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSerializationTests {

    private final SerializationEngine engine = new JsonSerialization(List.of("dev.scsoutbox.serialization"));

    interface Payment {}

    record Card(String number) implements Payment {}

    enum State {
        OPEN
    }

    record Order(
            Payment payment, Map<String, Object> extras, List<Card> cards, Optional<String> note, ZonedDateTime due) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    static class Bean {
        @JsonProperty(access = JsonProperty.Access.READ_ONLY)
        private long hidden;

        String cleared = "default";

        public boolean isDerived() {
            return hidden > 0;
        }
    }

    @Test
    void keepsClassesAndContent() {
        Bean bean = new Bean();
        bean.hidden = 5;
        bean.cleared = null;
        ZonedDateTime due = ZonedDateTime.parse("2030-01-01T10:00:00.000000001+01:00[Europe/Madrid]");
        Map<String, Object> extras =
                Map.of("long", 1L, "money", new BigDecimal("1.10"), "state", State.OPEN, "set", Set.of(new Card("2")));
        for (Object value : List.of(
                "text",
                1L,
                1.5f,
                new byte[] {1},
                new String[] {"a"},
                UUID.randomUUID(),
                bean,
                List.of(new Card("1")),
                EnumSet.of(State.OPEN),
                new Order(new Card("1"), extras, List.of(new Card("3")), Optional.of("n"), due))) {
            assertThat(engine.deserialize(engine.serialize(value)))
                    .usingRecursiveComparison()
                    .isEqualTo(value);
        }
        assertThat(((Order) engine.deserialize(engine.serialize(new Order(null, extras, null, Optional.empty(), due))))
                        .extras())
                .isEqualTo(extras);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[\"java.util.Timer\",{}]",
                "[\"java.io.File\",\"a\"]",
                "[\"[Ljava.io.File;\",[\"a\"]]",
                "[\"java.util.ArrayList\",[[\"java.lang.Thread\",{}]]]",
                "[\"java.util.ArrayList<java.lang.StringBuilder>\",[\"a\"]]",
                "[\"java.util.HashMap<java.net.URL,java.lang.String>\",{}]"
            })
    void refusesUntrustedClassesAnywhere(String stored) {
        assertThatThrownBy(() -> engine.deserialize(stored.getBytes(UTF_8))).hasMessageContaining("is not trusted");
    }

    @Test
    void refusesDeepNestingBothWays() {
        assertThatThrownBy(() -> engine.deserialize(
                        "[\"java.util.ArrayList\",[".repeat(100_000).getBytes(UTF_8)))
                .hasMessageContaining("levels deep");
        List<Object> endless = new ArrayList<>();
        endless.add(List.of(endless));
        assertThatThrownBy(() -> engine.serialize(endless)).hasMessageContaining("levels deep");
    }
}
