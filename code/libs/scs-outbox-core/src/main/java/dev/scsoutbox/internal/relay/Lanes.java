package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.relay.Reputation.Trust;
import dev.scsoutbox.internal.trace.MessageTracer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands pages to lanes on the executor. Each page gets one lane from the pool for its destination's {@link Trust}. If a
 * sender blocks for every message, the page's groups are also spread over spare lanes.
 */
final class Lanes {
    static final int SPARE = 8;

    private final Executor executor;
    private final @Nullable MessageTracer tracer;
    private final Map<Trust, Semaphore> free = new EnumMap<>(Trust.class);
    private final Map<Trust, Set<RelaySignal>> waiting = new EnumMap<>(Trust.class);
    private final Semaphore spare = new Semaphore(SPARE);

    Lanes(Executor executor, @Nullable MessageTracer tracer, ToIntFunction<Trust> count) {
        this.executor = executor;
        this.tracer = tracer;
        Stream.of(Trust.values()).forEach(trust -> {
            free.put(trust, new Semaphore(count.applyAsInt(trust)));
            waiting.put(trust, new CopyOnWriteArraySet<>());
        });
    }

    /** Whether a page of any relay waits for a lane of this kind. */
    boolean areWanted(Trust trust) {
        return !requireNonNull(waiting.get(trust)).isEmpty();
    }

    /**
     * Starts to send the page. If no lane is free it returns false, and wakes {@code signal} when one is. If the
     * executor rejects a lane it stops the page and throws; the page is then done when its other lanes have ended.
     */
    boolean start(Page page, Trust trust, RelaySignal signal) {
        Semaphore own = requireNonNull(free.get(trust));
        Set<RelaySignal> waiters = requireNonNull(waiting.get(trust));
        if (!own.tryAcquire()) {
            waiters.add(signal);
            // Try again: a lane that ended before the signal was added has not woken this relay.
            if (!own.tryAcquire()) {
                return false;
            }
            waiters.remove(signal);
        }
        List<List<PageEntry>> lanes = trust == Trust.FAILING ? List.of(page.entries()) : split(page.entries());
        page.start(lanes.size());
        Throwable rejection = null;
        for (int i = 0; i < lanes.size(); i++) {
            Lane lane = new Lane(page, lanes.get(i), tracer);
            Semaphore from = i == 0 ? own : spare;
            Runnable finish = () -> {
                from.release();
                for (RelaySignal waiter : List.copyOf(waiters)) {
                    if (waiters.remove(waiter)) {
                        waiter.wake();
                    }
                }
                page.laneFinished();
            };
            try {
                executor.execute(() -> {
                    try {
                        page.run(lane::send);
                    } finally {
                        finish.run();
                    }
                });
            } catch (RuntimeException | Error e) {
                rejection = e;
                page.stop();
                finish.run();
            }
        }
        if (rejection != null) {
            throw new RejectedExecutionException(rejection);
        }
        return true;
    }

    private List<List<PageEntry>> split(List<PageEntry> entries) {
        boolean blocking = false;
        for (PageEntry entry : entries) {
            Sender sender = entry.sender();
            if (sender == null) {
                // This entry can't be sent and its group may be unknown. Keep one lane, so that nothing overtakes it.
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
            if (!laneOfGroup.containsKey(entry.group()) && (lanes.isEmpty() || spare.tryAcquire())) {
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
