package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.store.Repairs;
import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.ClaimLostException;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import dev.scsoutbox.store.Stretch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.javacrumbs.shedlock.core.LockProvider;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** An outbox in memory. As in a database, a position is handed out at insert and becomes visible at commit. */
public final class SimulatedStore implements OutboxMessageRepository, Repairs {

    static final class Row {
        StoredMessage message;
        long heldIn;
        boolean committed;
        boolean everParked;

        /** It was committed, and the store then went back to a time before that. */
        boolean undone;
    }

    private record HoldKey(String destination, long group) {}

    private final NavigableMap<Long, Row> rows = new TreeMap<>();
    private final Map<HoldKey, Hold> holds = new LinkedHashMap<>();
    private final Map<String, Row> dead = new LinkedHashMap<>();
    /** Deleted since the last write that waited for the disk. */
    private final List<Row> unflushed = new ArrayList<>();

    private final Map<Long, StoredMessage> everStored = new HashMap<>();
    private final Set<String> paused = new HashSet<>();
    private final SimulatedLock lock;
    private long positions;
    private String claimant;
    private int era;
    boolean bringsContent = true;
    boolean knowsWhatIsSettled = true;

    public SimulatedStore(LongSupplier nanos) {
        this.lock = new SimulatedLock(nanos);
    }

    SimulatedLock lock() {
        return lock;
    }

    synchronized Row insert(NewMessage message) {
        Row row = new Row();
        row.message = new StoredMessage(
                ++positions,
                message.id(),
                message.bindingName(),
                message.destination(),
                Instant.now(),
                message.headers(),
                message.payload());
        everStored.put(positions, row.message);
        rows.put(positions, row);
        return row;
    }

    synchronized void end(List<Row> inserted, boolean commit) {
        for (Row row : inserted) {
            row.committed = commit;
            if (!commit) {
                rows.remove(row.message.position());
            }
        }
    }

    /** Loses the latest messages and gives out their positions again, as a restore does. No transaction may be open. */
    synchronized void goBack(int count) {
        flush();
        positions = Math.max(0, positions - count);
        era++;
        Map<Long, Row> lost = rows.tailMap(positions, false);
        lost.values().forEach(row -> row.undone = true);
        lost.clear();
    }

    /** The committed rows, by position. */
    synchronized List<Row> rows() {
        return rows.values().stream().filter(row -> row.committed).toList();
    }

    @Override
    public Object resourceKey() {
        return this;
    }

    @Override
    public void save(List<NewMessage> messages) {
        List<Row> inserted = messages.stream().map(this::insert).toList();
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                end(inserted, status == STATUS_COMMITTED);
            }
        });
    }

    @Override
    public void saveAndCommit(List<NewMessage> messages) {
        end(messages.stream().map(this::insert).toList(), true);
    }

    @Override
    public long count(int exactUpTo) {
        return rows().size();
    }

    @Override
    public synchronized Backlog backlog() {
        return new Backlog(
                rows().stream().map(row -> row.message.destination()).collect(Collectors.toSet()),
                holds.keySet().stream().map(HoldKey::destination).collect(Collectors.toSet()),
                Set.copyOf(paused),
                claimant);
    }

    @Override
    public synchronized Listing list(List<Stretch> stretches) {
        List<List<Listing.Entry>> listed = stretches.stream()
                .map(stretch -> rows.tailMap(stretch.after(), false).values().stream()
                        .filter(row -> isIn(row, stretch.destination(), stretch.heldIn()))
                        .limit(stretch.limit())
                        .map(row -> new Listing.Entry(
                                row.message.position(),
                                row.message.headers().length() + row.message.payload().length,
                                bringsContent
                                                && row.message.position() > stretch.contentAfter()
                                                && row.message.payload().length <= stretch.maxContentBytes()
                                        ? row.message
                                        : null))
                        .toList())
                .toList();
        long settled = rows.values().stream()
                .filter(row -> !row.committed)
                .mapToLong(row -> row.message.position() - 1)
                .findFirst()
                .orElse(positions);
        return knowsWhatIsSettled
                ? new Listing(listed, claimant, settled, "era " + era)
                : new Listing(listed, claimant);
    }

    @Override
    public synchronized List<StoredMessage> load(String destination, long heldIn, long[] listed) {
        return find(destination, heldIn, listed).stream()
                .map(row -> row.message)
                .toList();
    }

    @Override
    public synchronized void delete(List<Selection> selections) {
        selections.stream()
                .flatMap(messages -> find(messages).stream())
                .toList()
                .forEach(row -> unflushed.add(rows.remove(row.message.position())));
    }

    @Override
    public synchronized void deleteDurably(List<Selection> selections) {
        delete(selections);
        flush();
    }

    synchronized void flush() {
        unflushed.clear();
    }

    /** Undoes the deletes that are not on disk, and returns how many. No transaction may be open. */
    synchronized int crash() {
        int undone = unflushed.size();
        unflushed.forEach(row -> rows.put(row.message.position(), row));
        flush();
        era++;
        return undone;
    }

    /** The messages that had these positions last, whether or not they are still there. */
    List<StoredMessage> everAt(long[] wanted) {
        return Arrays.stream(wanted)
                .mapToObj(everStored::get)
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public synchronized void claim(String relay) {
        claimant = relay;
    }

    @Override
    public synchronized void hold(String relay, Collection<Hold> added, Map<Long, Selection> setAside) {
        checkClaim(relay);
        added.forEach(hold -> holds.put(new HoldKey(hold.destination(), hold.group()), hold));
        setAside.forEach((heldIn, messages) -> find(messages).forEach(row -> row.heldIn = heldIn));
    }

    @Override
    public synchronized List<Hold> holds(String destination, Collection<Long> groups) {
        return groups.stream()
                .map(group -> holds.get(new HoldKey(destination, group)))
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public synchronized List<Hold> nextGroupHolds(String destination, int limit) {
        return holds.values().stream()
                .filter(hold -> hold.destination().equals(destination) && hold.group() != Hold.WHOLE_DESTINATION)
                .sorted(Comparator.comparing(Hold::nextAttempt))
                .limit(limit)
                .toList();
    }

    @Override
    public synchronized void endHolds(String relay, String destination, Collection<Long> groups) {
        checkClaim(relay);
        groups.forEach(group -> holds.remove(new HoldKey(destination, group)));
    }

    @Override
    public synchronized void clearHolds(String relay, String destination) {
        checkClaim(relay);
        rows.values().stream()
                .filter(row -> row.message.destination().equals(destination))
                .forEach(row -> row.heldIn = Selection.NOT_HELD);
        holds.keySet().removeIf(key -> key.destination().equals(destination));
    }

    @Override
    public Optional<LockProvider> lockProvider() {
        return Optional.of(lock.provider(() -> {}, Supplier::get));
    }

    private void checkClaim(String relay) {
        flush();
        if (relay != null && !relay.equals(claimant)) {
            throw new ClaimLostException();
        }
    }

    @Override
    public int retry(String destination, String messageId, Instant time) {
        List<Hold> due = holds.values().stream()
                .filter(hold -> hold.destination().equals(destination)
                        && (messageId == null || hold.messageId().equals(messageId)))
                .toList();
        hold(
                null,
                due.stream()
                        .map(old -> new Hold(
                                destination,
                                old.group(),
                                old.strategy(),
                                old.messageId(),
                                old.reason(),
                                old.errorClass(),
                                old.attempts(),
                                old.since(),
                                time))
                        .toList(),
                Map.of());
        return due.size();
    }

    @Override
    public boolean park(String destination, String messageId, String reason, Instant time) {
        Row row = rows().stream()
                .filter(each -> each.message.id().equals(messageId))
                .findFirst()
                .orElse(null);
        if (row == null || retry(destination, messageId, time) == 0) {
            return false;
        }
        row.everParked = true;
        dead.put(messageId, rows.remove(row.message.position()));
        return true;
    }

    @Override
    public int requeue(List<String> ids) {
        List<Row> moved =
                ids.stream().map(dead::remove).filter(Objects::nonNull).toList();
        for (Row row : moved) {
            StoredMessage old = row.message;
            row.message = new StoredMessage(
                    ++positions,
                    old.id(),
                    old.bindingName(),
                    old.destination(),
                    old.capturedAt(),
                    old.headers(),
                    old.payload());
            row.heldIn = Selection.NOT_HELD;
            rows.put(positions, row);
        }
        return moved.size();
    }

    @Override
    public int append(List<NewMessage> messages) {
        throw new UnsupportedOperationException("No history has a replay");
    }

    boolean setPaused(String destination, boolean pause) {
        return pause ? paused.add(destination) : paused.remove(destination);
    }

    List<Hold> allHolds() {
        return List.copyOf(holds.values());
    }

    List<String> deadIds() {
        return List.copyOf(dead.keySet());
    }

    private List<Row> find(Selection messages) {
        return find(messages.destination(), messages.heldIn(), messages.positions()).stream()
                .filter(row -> messages.ids().contains(row.message.id()))
                .toList();
    }

    private List<Row> find(String destination, long heldIn, long[] wanted) {
        return Arrays.stream(wanted)
                .mapToObj(rows::get)
                .filter(row -> row != null && isIn(row, destination, heldIn))
                .toList();
    }

    private static boolean isIn(Row row, String destination, long heldIn) {
        return row.committed
                && row.heldIn == heldIn
                && row.message.destination().equals(destination);
    }

    long lastPosition() {
        return positions;
    }
}
