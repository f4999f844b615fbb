package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.springframework.util.Assert;

/** A backlog of numbered messages, spread evenly over some keys. */
record Workload(int messages, int bytes, int keys) {

    byte[] key(int number) {
        return ("key-" + number % keys).getBytes(UTF_8);
    }

    /** The number, then bytes that don't compress. */
    byte[] payload(int number) {
        byte[] payload = new byte[bytes];
        new SplittableRandom(number).nextBytes(payload);
        ByteBuffer.wrap(payload).putInt(number);
        return payload;
    }

    /** Returns a check for each payload that a consumer reads. It counts the ones in order, and throws at any other. */
    ToIntFunction<byte[]> newOrderCheck() {
        int[] expected = IntStream.range(0, keys).toArray();
        return payload -> {
            int number = ByteBuffer.wrap(payload).getInt();
            Assert.state(
                    number == expected[number % keys] && payload.length == bytes,
                    () -> "Message " + number + " came where " + expected[number % keys] + " should have");
            expected[number % keys] += keys;
            return 1;
        };
    }
}
