package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.store.Backlog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** The queues of the destinations that have work. They take turns, a page at a time. */
final class DestinationQueues {

    private final RelayParts parts;

    /** Whoever has waited longest comes first. */
    private final Map<String, DestinationQueue> queues = new LinkedHashMap<>();

    private Backlog backlog = new Backlog(Set.of(), Set.of(), Set.of(), null);

    DestinationQueues(RelayParts parts) {
        this.parts = parts;
    }

    /** Asks the store where there is work. Returns whether any of it is for this instance. */
    boolean survey() {
        backlog = parts.store().backlog();
        parts.claim().seen(backlog.claimant());
        Set<String> destinations = new TreeSet<>(backlog.pending());
        destinations.addAll(backlog.held());
        destinations.removeIf(this::isPaused);
        queues.entrySet().removeIf(entry -> !destinations.contains(entry.getKey()) && isSettled(entry.getValue()));
        for (String destination : destinations) {
            queues.computeIfAbsent(destination, name -> new DestinationQueue(name, parts))
                    .surveyed(
                            backlog.pending().contains(destination),
                            backlog.held().contains(destination));
        }
        return !destinations.isEmpty();
    }

    /** Settles finished pages. Returns whether anything was published. */
    boolean settle() {
        boolean settled = false;

        for (var entries = queues.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<String, DestinationQueue> entry = entries.next();
            DestinationQueue queue = entry.getValue();
            boolean paused = isPaused(entry.getKey());
            if (paused) {
                queue.stop();
            }
            settled |= queue.settle();
            if (paused ? isSettled(queue) : queue.isFinished()) {
                entries.remove();
            }
        }
        return settled;
    }

    /** Gives each queue a turn, as far as there is room. Returns whether any did work. */
    boolean advance() {
        long busy = busy();
        Share share = Share.among(queues.size());
        boolean advanced = false;
        for (String destination : List.copyOf(queues.keySet())) {
            if (busy >= ParallelPublisher.DESTINATIONS) {
                break;
            }
            DestinationQueue queue = requireNonNull(queues.get(destination));
            boolean wasBusy = queue.isBusy();
            if (!isPaused(destination) && queue.advance(share)) {
                advanced = true;
                busy += !wasBusy && queue.isBusy() ? 1 : 0;
                queues.remove(destination);
                queues.put(destination, queue);
            }
        }
        return advanced;
    }

    /** Whether nothing is in flight, and everything acknowledged is deleted. */
    boolean areSettled() {
        return queues.values().stream().allMatch(DestinationQueues::isSettled);
    }

    /** When a delete that failed is next tried, if there is one. */
    OptionalLong nextDelete() {
        return queues.values().stream()
                .filter(DestinationQueue::hasUndeletedMessages)
                .mapToLong(DestinationQueue::dueAt)
                .min();
    }

    /** When a queue next has work that no finished page will announce. */
    long dueAt() {
        boolean room = busy() < ParallelPublisher.DESTINATIONS;
        return queues.values().stream()
                .filter(queue -> queue.hasUndeletedMessages() || (room && !queue.isBusy()))
                .mapToLong(DestinationQueue::dueAt)
                .min()
                .orElse(RelayClock.NEVER);
    }

    /** Sends nothing more. Returns the latest time at which a page in flight made progress. */
    OptionalLong stop() {
        return queues.values().stream()
                .flatMapToLong(queue -> queue.stop().stream())
                .max();
    }

    void holdUnanswered() {
        queues.values().forEach(DestinationQueue::holdUnanswered);
    }

    void abandon() {
        queues.values().forEach(DestinationQueue::abandon);
    }

    private boolean isPaused(String destination) {
        return parts.settings().get().isPaused(destination) || backlog.isPaused(destination);
    }

    private long busy() {
        return queues.values().stream().filter(DestinationQueue::isBusy).count();
    }

    private static boolean isSettled(DestinationQueue queue) {
        return !queue.isBusy() && !queue.hasUndeletedMessages();
    }
}
