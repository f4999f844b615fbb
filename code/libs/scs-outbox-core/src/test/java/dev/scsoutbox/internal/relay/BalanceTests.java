package dev.scsoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BalanceTests {

    @ParameterizedTest
    @CsvSource({"0, 30, 0, 15", "0, 15, 15, 5", "9, 11, 10, 1", "10, 10, 10, 0", "10, 11, 0, 0", "0, 1, 1, 0"})
    void anInstanceAsksTheBusiestForWhatEvensThemOut(int own, int first, int second, int asked) {
        Map<Integer, String> claims = new HashMap<>();
        IntStream.range(0, first + second)
                .forEach(outbox -> claims.put(outbox, "host/" + (outbox < first) + "/" + outbox + "/1"));

        assertThat(Balance.wishes(own, claims, new Random(1))).hasSize(asked);
    }
}
