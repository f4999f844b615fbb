package dev.scsoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks the guarantees over many seeded histories. {@code scripts/simulate} runs more of them, or replays one. */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class SimulationTests {

    /** Where the search starts for the bugs that only one seed in many thousands shows, to keep it short. */
    private static final Map<Bug, Long> RARE =
            Map.of(Bug.A_STALE_RELAY_MAY_CHANGE_HOLDS, 24_100L, Bug.HOLDS_ARE_NOT_READ_AGAIN_IN_A_NEW_RUN, 26_400L);

    private static final long FIRST_SEED = Long.getLong("tests.seed", 0);
    private static final int HISTORIES =
            Integer.getInteger("tests.histories", Boolean.getBoolean("tests.all") ? 200_000 : 3000);

    @Test
    void everyHistoryKeepsTheGuarantees() {
        OptionalLong failing = firstFailing(Bug.NONE, FIRST_SEED, HISTORIES);
        failing.ifPresent(seed -> {
            Simulation simulation = new Simulation(seed, Bug.NONE);
            Throwable violation = catchThrowable(simulation::run);
            fail(
                    "%s. Replay it with scripts/simulate --seed=%d%n%s"
                            .formatted(violation, seed, String.join("\n", simulation.trace())),
                    violation);
        });
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(new Simulation(seed, Bug.NONE).run())
                    .hasSizeGreaterThan(10)
                    .isEqualTo(new Simulation(seed, Bug.NONE).run());
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void catches(Bug bug) {
        long seed = firstFailing(bug, RARE.getOrDefault(bug, 0L), 100_000).orElseThrow();
        assertThatThrownBy(new Simulation(seed, bug)::run)
                .isInstanceOf(AssertionError.class)
                .satisfies(violation -> System.out.println(bug + ", seed " + seed + ": " + violation.getMessage()));
        new Simulation(seed, Bug.NONE).run();
    }

    private static OptionalLong firstFailing(Bug bug, long first, int count) {
        for (long start = first; start < first + count; start += 100) {
            OptionalLong failing = LongStream.range(start, Math.min(first + count, start + 100))
                    .parallel()
                    .filter(seed -> catchThrowable(new Simulation(seed, bug)::run) != null)
                    .findFirst();
            if (failing.isPresent()) {
                return failing;
            }
        }
        return OptionalLong.empty();
    }
}
