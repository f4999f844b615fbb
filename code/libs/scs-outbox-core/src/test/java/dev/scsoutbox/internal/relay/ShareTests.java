package dev.scsoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShareTests {
    private static final long MILLISECOND = 1_000_000;

    @Test
    void pagesAndReadsGrowWithTheirOwnDistance() {
        assertThat(Share.among(1, null, 0, 0))
                .extracting(Share::pageRows, Share::readRows)
                .containsExactly(4000, 4000);
        assertThat(Share.among(1, null, 5 * MILLISECOND, 0))
                .extracting(Share::pageRows, Share::readRows)
                .containsExactly(4000, 8000);
        assertThat(Share.among(1, null, 0, 200 * MILLISECOND))
                .extracting(Share::pageRows, Share::readRows)
                .containsExactly(16_000, 16_000);
    }

    /** The broker is a millisecond away, and spends a microsecond on each message. */
    @Test
    void pagesShrinkAgainAfterANearBrokersSlowFirstAnswer() {
        int rows = Share.among(1, null, 0, 200 * MILLISECOND).pageRows();
        for (int page = 0; page < 10; page++) {
            rows = Share.among(1, null, 0, MILLISECOND + rows * 1000L).pageRows();
        }

        assertThat(rows).isEqualTo(4000);
    }

    @Test
    void manyRelaysNeedNoMoreMemoryThanAFew() {
        Share far = Share.among(1, null, 200 * MILLISECOND, 200 * MILLISECOND);

        assertThat(far.amongRelays(4)).isEqualTo(far);
        assertThat(200 * far.amongRelays(200).bytes()).isLessThanOrEqualTo(4 * far.bytes());
        assertThat(200 * far.amongRelays(200).readRows()).isBetween(far.readRows(), 4 * far.readRows());
    }

    @Test
    void nearbyACrashRepeatsTwoPages() {
        assertThat(Share.among(1, null, MILLISECOND, MILLISECOND))
                .extracting(Share::pageRows, Share::maxUndeleted)
                .containsExactly(4000, 4000);
    }

    @Test
    void aBatchSizeBoundsWhatACrashRepeatsAtAnyDistance() {
        assertThat(Share.among(1, 100, 200 * MILLISECOND, 200 * MILLISECOND))
                .extracting(Share::pageRows, Share::maxUndeleted)
                .containsExactly(100, 100);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 50, 2000})
    void oneFetchStaysWithinItsBounds(int destinations) {
        Share share = Share.among(destinations, null, 200 * MILLISECOND, 200 * MILLISECOND);
        int asked = Math.min(destinations, Share.MAX_DESTINATIONS);

        assertThat(asked * share.readRows()).isBetween(Share.MAX_ROWS / 2, Share.MAX_ROWS);
        assertThat(asked * share.bytes()).isLessThanOrEqualTo(Share.MAX_BYTES);
    }
}
