package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.config.OutboxThreads;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads that do a relay's waiting, so that its own never does. Several relays can share them.
 *
 * @param store for a survey, a fetch and a delete, of which a relay has one each at a time
 * @param holds for the work on holds, which takes turns so that many failing destinations use one connection between them
 * @param listeners for interceptors and the archive
 * @param lanes for sending
 */
record Workers(Executor store, Executor holds, Executor listeners, Lanes lanes) {
    static final int STORE_THREADS = 3;
    static final int LISTENER_THREADS = 8;

    /** Its threads end when they have been idle for a while. */
    static ExecutorService pool(String role, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), OutboxThreads.named(role));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
