package dev.scsoutbox.benchmark;

/** A way to move a stored backlog to a broker. */
interface Contender {

    /** Stores the backlog in a new database, and returns what will drain it. None of that is timed. */
    Drain prepare(Workload workload, Sink sink);

    /** If not, disorder is reported and doesn't fail the run. */
    default boolean keepsOrder() {
        return true;
    }

    /** How much of a workload warms it up. */
    default int warmUp(int messages) {
        return Math.min(messages, 1_000_000);
    }

    /** A stored backlog, ready to go. */
    interface Drain extends AutoCloseable {

        /** Runs on a thread of its own, and may return at once. */
        void start();

        /** Waits for what must follow the last send. */
        default void finish() {}

        @Override
        void close();
    }
}
