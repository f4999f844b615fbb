package dev.scsoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ListLengthTests {

    private static final int USUAL = 1000;
    private static final Share SHARE = new Share(USUAL, 6 * USUAL, 0);

    private final ListLength length = new ListLength();

    /** Lists as many rows as it may, at one unit of time each, and returns how many it may list next. */
    private int afterWalking(long time) {
        int rows = length.within(SHARE);
        length.listed(rows, rows, time + rows);
        return length.within(SHARE);
    }

    @Test
    void followsTheWalkWithinBounds() {
        assertThat(afterWalking(0)).isEqualTo(USUAL);
        assertThat(afterWalking(500)).isEqualTo(USUAL);
        assertThat(afterWalking(4000)).isEqualTo(4000);
        assertThat(afterWalking(2000)).isEqualTo(2000);
        assertThat(afterWalking(1_000_000)).isEqualTo(6 * USUAL);

        length.listed(0, 6 * USUAL, 1_000_000);
        assertThat(length.within(SHARE)).isEqualTo(USUAL);
    }

    @Test
    void growsLessAsMoreDestinationsShareTheTable() {
        afterWalking(0);
        afterWalking(1_000_000_000);

        assertThat(length.within(Share.among(1))).isEqualTo(300_000);
        assertThat(length.within(Share.among(2))).isEqualTo(75_000);
        assertThat(length.within(Share.among(50))).isEqualTo(1000);
    }

    @Test
    void aClockThatStandsStillChangesNothing() {
        length.listed(USUAL, USUAL, 0);

        assertThat(length.within(SHARE)).isEqualTo(USUAL);
    }
}
