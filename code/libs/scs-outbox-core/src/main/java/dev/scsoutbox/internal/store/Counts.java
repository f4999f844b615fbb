package dev.scsoutbox.internal.store;

import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;

/** Counting that stays cheap however many rows there are. */
public final class Counts {

    private Counts() {}

    /** Exact up to the limit, and an estimate above it. {@code countUpTo} stops counting at the number that it is given. */
    public static long bounded(int exactUpTo, IntToLongFunction countUpTo, LongSupplier estimate) {
        long counted = countUpTo.applyAsLong(exactUpTo + 1);
        return counted <= exactUpTo ? counted : Math.max(counted, estimate.getAsLong());
    }
}
