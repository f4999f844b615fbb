package dev.scsoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.store.Stretch;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IntakeTests {
    private static final Share SHARE = Share.among(1, null, 0, 0);

    private final Intake intake = new Intake("d");

    private Fetch.Ask ask(long... taken) {
        intake.expect(false);
        return intake.ask(SHARE, LongStream.of(taken), 0);
    }

    private void answer(Fetch.Ask ask, long floor, String era) {
        intake.accept(ask, new Fetch.Answer(List.of(), List.of(), new Fetch.Scan(floor, era, true, false, true)));
    }

    @Test
    void listsBehindItsFloorAndLeavesOutWhatIsTaken() {
        answer(ask(), 10, "first");

        Fetch.Ask next = ask(30, 5, 20);

        assertThat(next.stretch().after()).isEqualTo(10);
        assertThat(next.taken()).containsExactly(20, 30);
    }

    @Test
    void aNewEraVoidsTheFloor() {
        answer(ask(), 10, "first");
        answer(ask(), 20, "second");

        assertThat(intake.wants(SHARE)).isTrue();
        assertThat(ask().stretch().after()).isEqualTo(Stretch.HEAD);
    }

    @Test
    void aFloorExpires() {
        answer(ask(), 10, "first");

        assertThat(intake.ask(SHARE, LongStream.empty(), TimeUnit.MINUTES.toNanos(2))
                        .stretch()
                        .after())
                .isEqualTo(Stretch.HEAD);
    }

    @Test
    void ignoresAnAnswerFromBeforeADrop() {
        Fetch.Ask stale = ask();
        intake.drop();
        answer(stale, 10, "first");

        assertThat(ask().stretch().after()).isEqualTo(Stretch.HEAD);
    }

    @Test
    void messagesAreStrandedOnlyIfAListingFromTheHeadMissesThemToo() {
        answer(ask(), 10, "first");
        intake.expect(true);
        answer(ask(), 10, "first");
        assertThat(intake.takeStranded()).isFalse();

        answer(ask(), 10, "first");

        assertThat(intake.takeStranded()).isTrue();
    }
}
