package dev.scsoutbox.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.operations.OutboxStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTests {

    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(textBlock = """
        # age, next attempt in, paused, publisher, state, degraded
        1,     ,    false, ,  FLOWING,    false
        20,    ,    false, a, BEHIND,     false
        400,   ,    false, a, BEHIND,     true
        20,    ,    false, ,  UNATTENDED, false
        400,   ,    false, ,  UNATTENDED, true
        60,    10,  false, ,  HELD,       false
        60,    -20, false, ,  UNATTENDED, false
        400,   -20, true,  ,  PAUSED,     false""")
    void followsTheOldestMessageAndWhoIsPublishing(
            double age, Integer nextAttempt, boolean paused, String publisher, State state, boolean degraded) {
        OutboxStatus.Destination destination = new OutboxStatus.Destination(
                "d",
                1,
                false,
                age,
                0,
                nextAttempt != null ? 1 : 0,
                nextAttempt != null ? NOW.plusSeconds(nextAttempt) : null,
                paused,
                paused ? OutboxStatus.PausedBy.OPERATOR : null,
                null,
                null);
        Verdict verdict = Verdict.of(
                "default",
                new OutboxStatus(
                        NOW, null, "ended", publisher, false, 1, 0, 0, null, List.of(destination), null, Map.of()),
                Duration.ofMinutes(5),
                true);

        assertThat(verdict.state()).isEqualTo(state);
        assertThat(verdict.problem() != null).isEqualTo(degraded);
    }
}
