package dev.scsoutbox.internal.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnsTests {

    private final Deque<Runnable> started = new ConcurrentLinkedDeque<>();
    private final List<Integer> ran = new ArrayList<>();

    @Test
    void aTaskWaitsUntilAnotherHasEnded() {
        Turns turns = Turns.strict(started::add, 2);
        IntStream.range(0, 4).forEach(number -> turns.execute(() -> ran.add(number)));
        assertThat(started).hasSize(2);

        while (!started.isEmpty()) {
            started.removeFirst().run();
            assertThat(started).hasSizeLessThan(3);
        }

        assertThat(ran).containsExactly(0, 1, 2, 3);
    }

    @Test
    void aTaskThatIsStuckLosesItsTurn() {
        Turns turns = Turns.elastic(started::add, 1, Duration.ofMillis(20));

        IntStream.range(0, 3).forEach(number -> turns.execute(() -> {}));

        await().untilAsserted(() -> assertThat(started).hasSize(3));
    }
}
