package dev.scsoutbox.internal.store;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.operations.OperationException;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import dev.scsoutbox.store.Stretch;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Operations for a store of the application's own. They use only the public interface, which is enough to show the
 * outbox's state and to retry held messages.
 */
public record PlainOperationsStore(OutboxMessageRepository store) implements OperationsStore, Repairs {
    /** The most holds, and messages of a queue, that it looks at. */
    private static final int LIMIT = 10_000;

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public Map<String, OperationsStore.PendingCount> countPending(List<String> destinations, int countUpTo) {
        return destinations.stream().collect(Collectors.toMap(name -> name, name -> {
            List<Stretch> queues = queues(name, holds(name), countUpTo);
            Listing listing = store.list(queues);
            return new OperationsStore.PendingCount(
                    listing.stretches().stream().mapToLong(List::size).sum(),
                    load(queues, listing, 1)
                            .map(StoredMessage::capturedAt)
                            .min(Comparator.naturalOrder())
                            .orElse(null));
        }));
    }

    @Override
    public List<OperationsStore.HoldCount> countHolds() {
        return listHolds(null, "", LIMIT).stream()
                .map(hold -> new OperationsStore.HoldCount(
                        hold.destination(),
                        hold.group() == Hold.WHOLE_DESTINATION,
                        hold.reason(),
                        hold.errorClass(),
                        hold.since(),
                        hold.nextAttempt(),
                        1))
                .toList();
    }

    @Override
    public void scan(Shelf shelf, String destination, Consumer<Summary> reader) {
        throw lacks("search by key");
    }

    @Override
    public List<Hold> listHolds(@Nullable String destination, String afterId, int limit) {
        return (destination != null ? Set.of(destination) : store.backlog().held())
                .stream()
                        .flatMap(name -> holds(name).stream())
                        .filter(hold -> hold.messageId().compareTo(afterId) > 0)
                        .sorted(Comparator.comparing(Hold::messageId))
                        .limit(limit)
                        .toList();
    }

    /** It finds only the first message of each queue, which is the one that a hold names. */
    @Override
    public List<Summary> findPending(List<String> ids) {
        return first(1).filter(row -> ids.contains(row.id()))
                .map(row -> new Summary(
                        row.id(),
                        row.bindingName(),
                        row.destination(),
                        row.capturedAt(),
                        row.headers(),
                        (long) row.headers().length() + row.payload().length,
                        Selection.NOT_HELD))
                .toList();
    }

    @Override
    public int retry(String destination, @Nullable String messageId, Instant time) {
        List<Hold> due = holds(destination).stream()
                .filter(hold -> messageId == null || hold.messageId().equals(messageId))
                .map(hold -> new Hold(
                        destination,
                        hold.group(),
                        hold.strategy(),
                        hold.messageId(),
                        hold.reason(),
                        hold.errorClass(),
                        hold.attempts(),
                        hold.since(),
                        time))
                .toList();
        store.hold(null, due, Map.of());
        return due.size();
    }

    @Override
    public List<StoredMessage> readAsTheCaller() {
        return readCommitted();
    }

    /** The first messages of every queue, by position. */
    public List<StoredMessage> readCommitted() {
        return first(LIMIT)
                .sorted(Comparator.comparingLong(StoredMessage::position))
                .toList();
    }

    @Override
    public boolean keepsDeadLetters() {
        return false;
    }

    @Override
    public List<OperationsStore.Dead> findDead(List<String> ids) {
        return List.of();
    }

    @Override
    public List<OperationsStore.Dead> listDead(@Nullable String destination, String afterId, int limit) {
        return List.of();
    }

    @Override
    public List<String> deadIds(String destination) {
        return List.of();
    }

    @Override
    public long countDead(int exactUpTo) {
        return 0;
    }

    @Override
    public int deleteDead(List<String> ids) {
        return 0;
    }

    @Override
    public int deleteDeadBefore(Instant time, int limit) {
        return 0;
    }

    @Override
    public int requeue(List<String> ids) {
        return 0;
    }

    @Override
    public boolean park(String destination, String messageId, String reason, Instant time) {
        throw lacks("dead letters");
    }

    @Override
    public int append(List<NewMessage> messages) {
        throw lacks("replay");
    }

    public static OperationException lacks(String what) {
        return OperationException.wrongState("A store of the application's own has no " + what + ".");
    }

    private List<Hold> holds(String destination) {
        return Stream.concat(
                        store.holds(destination, List.of(Hold.WHOLE_DESTINATION)).stream(),
                        store.nextGroupHolds(destination, LIMIT).stream())
                .toList();
    }

    private Stream<StoredMessage> first(int limit) {
        List<Stretch> queues = store.backlog().pending().stream()
                .flatMap(name -> queues(name, holds(name), limit).stream())
                .toList();
        return load(queues, store.list(queues), limit);
    }

    private static List<Stretch> queues(String destination, List<Hold> holds, int limit) {
        return Stream.concat(Stream.of(Selection.NOT_HELD), holds.stream().map(Hold::group))
                .distinct()
                .map(heldIn -> Stretch.first(destination, heldIn, limit))
                .toList();
    }

    private Stream<StoredMessage> load(List<Stretch> queues, Listing listing, int limit) {
        return IntStream.range(0, queues.size()).boxed().flatMap(index -> {
            long[] positions =
                    Arrays.stream(listing.positions(index)).limit(limit).toArray();
            return positions.length == 0
                    ? Stream.empty()
                    : store
                            .load(
                                    queues.get(index).destination(),
                                    queues.get(index).heldIn(),
                                    positions)
                            .stream();
        });
    }
}
