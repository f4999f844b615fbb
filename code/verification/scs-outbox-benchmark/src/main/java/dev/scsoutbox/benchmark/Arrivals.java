package dev.scsoutbox.benchmark;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import org.springframework.util.Assert;

/** Checks what a consumer reads against the workload. */
final class Arrivals implements Consumer<byte[]> {

    private final Workload workload;
    private final int[] latest;
    private final BitSet seen = new BitSet();
    private int outOfOrder;

    Arrivals(Workload workload) {
        this.workload = workload;
        this.latest = new int[workload.keys()];
        Arrays.fill(latest, -1);
    }

    /** Takes a value that ends with the message's payload. */
    @Override
    public void accept(byte[] value) {
        int number = ByteBuffer.wrap(value).getInt(value.length - workload.bytes());
        int key = number % workload.keys();
        outOfOrder += number <= latest[key] ? 1 : 0;
        latest[key] = Math.max(latest[key], number);
        seen.set(number);
    }

    int count() {
        return seen.cardinality();
    }

    void check(long expected, boolean mustBeInOrder) {
        Assert.state(
                seen.cardinality() >= expected,
                () -> "Only " + seen.cardinality() + " of " + expected + " messages arrived");
        Assert.state(outOfOrder == 0 || !mustBeInOrder, () -> outOfOrder + " messages were repeated or out of order");
        if (outOfOrder > 0) {
            System.out.printf("(%d out of order) ", outOfOrder);
        }
    }
}
