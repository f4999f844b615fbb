package dev.scsoutbox.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.store.Stretch;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HorizonTests {
    private final Horizon busy = Horizon.of("era").after(10, Set.of("a", "b"));

    @Test
    void withNoWriterAllThatIsVisibleIsSettled() {
        assertThat(Horizon.of("era").after(10, Set.of()).settled()).isEqualTo(10);
    }

    @Test
    void waitsForEveryWriterOfItsMomentAndForNoLaterOne() {
        assertThat(busy.settled()).isEqualTo(Stretch.HEAD);
        assertThat(busy.after(20, Set.of("b", "c")).settled()).isEqualTo(Stretch.HEAD);
        assertThat(busy.after(20, Set.of("b", "c")).after(30, Set.of("c")).settled())
                .isEqualTo(10);
    }

    @Test
    void aPreparedTransactionMayBeAnyWriter() {
        assertThat(busy.after(20, Set.of(Horizon.PREPARED)).settled()).isEqualTo(Stretch.HEAD);
    }
}
