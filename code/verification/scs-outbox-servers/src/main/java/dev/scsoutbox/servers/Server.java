package dev.scsoutbox.servers;

/** A server in a container or from a local program, which keeps its data across a restart. */
interface Server extends AutoCloseable {

    /** Returns once it passes a check that throws while it is starting. */
    void start(Runnable check);

    /** Ends it at once, as a crash would. */
    void kill();

    String log();

    @Override
    void close();
}
