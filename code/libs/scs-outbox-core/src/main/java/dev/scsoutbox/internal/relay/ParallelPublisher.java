package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.config.OutboxThreads;
import dev.scsoutbox.internal.trace.MessageTracer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands pages to lanes on the executor. Each page gets one lane. Where a sender blocks for every message, a page's
 * groups are spread over spare lanes too. Those are few and shared, so a hanging destination can't take every thread.
 */
final class ParallelPublisher {

    /** The most destinations that are worked on at a time. */
    static final int DESTINATIONS = 16;

    static final int SPARE_LANES = 8;

    private final Executor executor;
    private final BooleanSupplier leaseIsValid;
    private final RelayClock clock;
    private final Runnable onProgress;
    private final @Nullable MessageTracer tracer;
    private final Semaphore spareLanes = new Semaphore(SPARE_LANES);

    ParallelPublisher(
            Executor executor,
            BooleanSupplier leaseIsValid,
            RelayClock clock,
            Runnable onProgress,
            @Nullable MessageTracer tracer) {
        this.tracer = tracer;
        this.executor = executor;
        this.leaseIsValid = leaseIsValid;
        this.clock = clock;
        this.onProgress = onProgress;
    }

    static ExecutorService defaultExecutor() {
        // A lane reports back a moment before its thread is free again.
        int threads = 2 * (DESTINATIONS + SPARE_LANES);
        return new ThreadPoolExecutor(
                0, threads, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), OutboxThreads.named("sender"));
    }

    /** If the executor refuses a lane, the page stops and is done when its other lanes are. */
    void publish(Page page) {
        List<List<PageEntry>> lanes = split(page.entries());
        page.start(lanes.size(), clock.nanos());
        Throwable rejection = null;
        for (int i = 0; i < lanes.size(); i++) {
            Lane lane = new Lane(page, lanes.get(i), leaseIsValid, clock, tracer);
            boolean spare = i > 0;
            try {
                executor.execute(() -> {
                    try {
                        lane.send();
                    } finally {
                        finish(page, spare);
                    }
                });
            } catch (RuntimeException | Error e) {
                rejection = e;
                page.stop();
                finish(page, spare);
            }
        }
        if (rejection != null) {
            throw new RejectedExecutionException(rejection);
        }
    }

    private void finish(Page page, boolean spare) {
        if (spare) {
            spareLanes.release();
        }
        page.laneFinished();
        onProgress.run();
    }

    private List<List<PageEntry>> split(List<PageEntry> entries) {
        boolean blocking = false;
        for (PageEntry entry : entries) {
            Sender sender = entry.sender();
            if (sender == null) {
                // Its group may be unknown, and then nothing behind it may pass.
                return List.of(entries);
            }
            blocking |= !sender.pipelines();
        }
        if (!blocking) {
            return List.of(entries);
        }
        List<List<PageEntry>> lanes = new ArrayList<>();
        Map<Long, List<PageEntry>> laneOfGroup = new HashMap<>();
        for (PageEntry entry : entries) {
            if (!laneOfGroup.containsKey(entry.group()) && (lanes.isEmpty() || spareLanes.tryAcquire())) {
                lanes.add(new ArrayList<>());
                laneOfGroup.put(entry.group(), lanes.get(lanes.size() - 1));
            }
            laneOfGroup
                    .computeIfAbsent(entry.group(), group -> lanes.get(laneOfGroup.size() % lanes.size()))
                    .add(entry);
        }
        return lanes;
    }
}
