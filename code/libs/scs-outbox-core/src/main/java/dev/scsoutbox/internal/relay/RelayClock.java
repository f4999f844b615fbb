package dev.scsoutbox.internal.relay;

import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;

/** The relay's only source of time and chance, so that a test can step it. */
interface RelayClock {

    /** A deadline that never comes. */
    long NEVER = Long.MAX_VALUE;

    /** Monotonic nanoseconds from zero, for deadlines. */
    long nanos();

    /** The time of day, only for what other instances and operators read. */
    Instant now();

    /** A random fraction from 0 to 1. */
    double jitter();

    static RelayClock system() {
        long origin = System.nanoTime();
        return new RelayClock() {
            @Override
            public long nanos() {
                return System.nanoTime() - origin;
            }

            @Override
            public Instant now() {
                return Instant.now();
            }

            @Override
            public double jitter() {
                return ThreadLocalRandom.current().nextDouble();
            }
        };
    }
}
