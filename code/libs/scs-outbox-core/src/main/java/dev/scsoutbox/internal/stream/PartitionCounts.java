package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.threads.OutboxThreads;
import dev.scsoutbox.store.Hold.Reason;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Learns, in the background, how many partitions a partitioned binding really has. The binder raises the configured
 * count to the topic's own, and a key that was partitioned with the wrong count would leave its order.
 */
final class PartitionCounts implements AutoCloseable {

    private static final Duration MAX_WAIT = Duration.ofSeconds(5);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(2);
    private static final Log logger = LogFactory.getLog(PartitionCounts.class);

    private final Map<Route, Lookup> lookups = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor executor;

    PartitionCounts() {
        this.executor = new ScheduledThreadPoolExecutor(8, OutboxThreads.named("provisioner"));
        executor.setKeepAliveTime(10, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
    }

    /** Starts to provision the route's destination, unless that has been done. */
    void prefetch(Route route) {
        lookup(route);
    }

    int await(Route route) {
        Lookup lookup = lookup(route);
        try {
            return lookup.count.get(MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CaptureException(route.binding(), SendFailure.of(Reason.UNREACHABLE, e));
        } catch (ExecutionException | TimeoutException e) {
            String why = "The binding is partitioned, and its destination's partition count was not learned within %d "
                    + "seconds (%s). Send again when the broker can be reached.";
            throw new CaptureException(
                    route.binding(), new IllegalStateException(why.formatted(MAX_WAIT.toSeconds(), lookup.obstacle)));
        }
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }

    private Lookup lookup(Route route) {
        return lookups.computeIfAbsent(route, key -> {
            Lookup lookup = new Lookup(key);
            executor.execute(lookup);
            return lookup;
        });
    }

    private final class Lookup implements Runnable {

        private final Route route;
        private final CompletableFuture<Integer> count = new CompletableFuture<>();
        private volatile String obstacle = "the broker has not answered";

        Lookup(Route route) {
            this.route = route;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // This method handles its own failures.
        public void run() {
            try {
                int learned = route.provisioner().provision();
                if (!count.complete(learned)) {
                    count.obtrudeValue(learned);
                }
                route.provisioner()
                        .interval()
                        .filter(interval -> !executor.isShutdown())
                        .ifPresent(interval -> executor.schedule(this, interval.toMillis(), TimeUnit.MILLISECONDS));
            } catch (RuntimeException e) {
                obstacle = String.valueOf(e.getMessage());
                logger.debug("Could not provision " + route.binding(), e);
                // Only a destination that must exist ahead is tried again. The relay provisions any other when it has a
                // message for it.
                if (route.provisionsAhead() && !executor.isShutdown()) {
                    executor.schedule(this, RETRY_DELAY.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
        }
    }
}
