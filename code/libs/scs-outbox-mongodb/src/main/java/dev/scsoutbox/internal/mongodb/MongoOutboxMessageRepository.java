package dev.scsoutbox.internal.mongodb;

import com.mongodb.ReadConcern;
import com.mongodb.client.ClientSession;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import dev.scsoutbox.store.Stretch;
import dev.scsoutbox.store.UnusableTransaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.mongo.MongoLockProvider;
import org.bson.BsonTimestamp;
import org.jspecify.annotations.Nullable;

/** The outbox in MongoDB. Capture uses the application's client, and the relay its own if it has one. */
final class MongoOutboxMessageRepository implements OutboxMessageRepository {

    /** The most messages that one transaction puts back, because MongoDB limits a transaction's time and size. */
    private static final int PUT_BACK_AT_A_TIME = 1000;

    private final DocumentInserter inserter;
    private final Connection relay;
    private final MessageCollection messages;
    private final OriginalDocuments originals;
    private final HoldCollection holds;
    private final StateCollection state;
    private volatile @Nullable BsonTimestamp surveyedAt;

    MongoOutboxMessageRepository(DocumentInserter inserter, Connection relay, String name) {
        this.inserter = inserter;
        this.relay = relay;
        this.messages = new MessageCollection(relay.collection(name));
        this.originals = new OriginalDocuments(relay.collection(name));
        this.holds = new HoldCollection(relay.collection(name + HoldCollection.SUFFIX));
        this.state = new StateCollection(relay.collection(name + StateCollection.SUFFIX));
    }

    @Override
    public Object resourceKey() {
        return inserter.factory();
    }

    @Override
    public Optional<UnusableTransaction> checkTransaction() {
        return inserter.check();
    }

    @Override
    public void save(List<NewMessage> sent) {
        inserter.inCurrentTransaction(
                sent.stream().map(MessageDocuments::toDocument).toList());
    }

    @Override
    public void saveAndCommit(List<NewMessage> sent) {
        inserter.inOwnTransaction(
                sent.stream().map(MessageDocuments::toDocument).toList());
    }

    @Override
    public long count(int exactUpTo) {
        return messages.count(exactUpTo);
    }

    @Override
    public Backlog backlog() {
        try (ClientSession session = relay.session()) {
            Set<String> pending = messages.destinations(session);
            surveyedAt = session.getOperationTime();
            return state.complete(pending, holds.destinations());
        }
    }

    @Override
    public Listing list(List<Stretch> stretches) {
        return new Listing(stretches.stream().map(this::list).toList(), state.claimant());
    }

    /** Each read has a session of its own, because the driver throws if one session reads from two snapshots. */
    private List<Listing.Entry> list(Stretch stretch) {
        // Make the snapshot wait for every commit that the survey saw, since some may not have reached a majority yet.
        BsonTimestamp notBefore = surveyedAt;
        while (true) {
            try (ClientSession session = relay.session()) {
                session.advanceOperationTime(notBefore);
                Optional<List<Listing.Entry>> listed =
                        messages.list(session, stretch.destination(), stretch.heldIn(), stretch.limit());
                if (listed.isPresent()) {
                    return listed.get();
                }
                originals.adopt(session, stretch.destination());
                notBefore = session.getOperationTime();
            }
        }
    }

    @Override
    public List<StoredMessage> load(String destination, long heldIn, long[] positions) {
        return messages.load(destination, heldIn, positions);
    }

    @Override
    public void delete(List<Selection> selections) {
        messages.delete(selections);
    }

    @Override
    public void claim(String claimant) {
        state.claim(claimant);
    }

    @Override
    public void hold(@Nullable String claimant, Collection<Hold> newHolds, Map<Long, Selection> setAside) {
        asClaimant(claimant, session -> {
            if (!newHolds.isEmpty()) {
                holds.save(session, newHolds);
            }
            setAside.forEach((heldIn, selection) -> messages.setAside(session, selection, heldIn));
        });
    }

    @Override
    public List<Hold> holds(String destination, Collection<Long> groups) {
        return holds.find(destination, groups);
    }

    @Override
    public List<Hold> nextGroupHolds(String destination, int limit) {
        return holds.nextGroupHolds(destination, limit);
    }

    @Override
    public void endHolds(@Nullable String claimant, String destination, Collection<Long> groups) {
        asClaimant(claimant, session -> holds.delete(session, destination, groups));
    }

    /**
     * Puts messages back in several transactions, starting with the last. If one fails, the messages that are still set
     * aside are the earliest of their group, so the order is kept.
     */
    @Override
    public void clearHolds(@Nullable String claimant, String destination) {
        boolean more = true;
        while (more) {
            more = relay.inTransaction(session -> {
                state.lockClaim(session, claimant);
                return messages.putBackLast(session, destination, PUT_BACK_AT_A_TIME);
            });
        }
        asClaimant(claimant, session -> holds.deleteAll(session, destination));
    }

    @Override
    public Optional<LockProvider> lockProvider() {
        // Pass the collection. Given the database, ShedLock would set a write concern that waits for ever.
        return Optional.of(new MongoLockProvider(
                relay.database().getCollection("shedLock").withReadConcern(ReadConcern.MAJORITY)));
    }

    private void asClaimant(@Nullable String claimant, Consumer<ClientSession> work) {
        relay.inTransaction(session -> {
            state.lockClaim(session, claimant);
            work.accept(session);
            return true;
        });
    }
}
