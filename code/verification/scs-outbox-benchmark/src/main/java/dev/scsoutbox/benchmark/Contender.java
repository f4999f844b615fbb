package dev.scsoutbox.benchmark;

/** A way to move a stored backlog to a topic. */
interface Contender {

    String name();

    /** Stores the backlog in a new database, and returns what will drain it. None of that is timed. */
    Drain prepare(Workload workload, String topic);

    /** A stored backlog, ready to go. */
    interface Drain extends AutoCloseable {

        /** Returns when every message is acknowledged and deleted. */
        void run();

        @Override
        void close();
    }
}
