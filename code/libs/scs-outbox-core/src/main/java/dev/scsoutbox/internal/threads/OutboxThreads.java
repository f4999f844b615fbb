package dev.scsoutbox.internal.threads;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the library's threads. They are daemons, because one may be stuck on a broker when the application exits. */
public final class OutboxThreads {

    private OutboxThreads() {}

    /** A thread inherits no thread-local value, since its creator may be working for one tenant. */
    public static ThreadFactory named(String role) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(null, task, "scs-outbox-" + role + "-" + count.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            return thread;
        };
    }
}
