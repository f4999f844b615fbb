package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Shelf;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** What operations ask an outbox in MongoDB. A dead letter is the outbox's document with four more fields. */
final class MongoOperationsStore implements OperationsStore {

    static final String DEAD_SUFFIX = "_DEAD";
    static final List<List<String>> DEAD_INDEXES =
            List.of(List.of(MessageCollection.DESTINATION, "_id"), List.of("parkedAt"));

    private final MongoCollection<BsonDocument> asTheApplication;
    private final Callers callers;
    private final Connection connection;
    private final String name;
    private final MongoCollection<BsonDocument> outbox;
    private final MongoCollection<BsonDocument> dead;

    private final HoldCollection holds;

    MongoOperationsStore(Connection application, Callers callers, Connection connection, String name) {
        this.asTheApplication = application.collection(name);
        this.callers = callers;
        this.name = name;
        this.connection = connection;
        this.outbox = connection.collection(name);
        this.dead = connection.collection(name + DEAD_SUFFIX);

        this.holds = new HoldCollection(connection.collection(name + HoldCollection.SUFFIX));
    }

    @Override
    public Instant now() {
        return connection.now();
    }

    @Override
    public Map<String, OperationsStore.PendingCount> countPending(List<String> destinations, int countUpTo) {
        return new QueueTotals(outbox).read(destinations, countUpTo);
    }

    @Override
    public List<OperationsStore.HoldCount> countHolds() {
        return holds.count(name);
    }

    @Override
    public void scan(Shelf shelf, String destination, Consumer<Summary> reader) {
        (shelf == Shelf.DEAD ? dead : outbox)
                .find(Filters.eq(MessageCollection.DESTINATION, destination))
                .projection(MessageDocuments.SUMMARY)
                .map(MessageDocuments::toSummary)
                .forEach(reader);
    }

    @Override
    public List<Hold> listHolds(@Nullable String destination, String afterId, int limit) {
        return holds.list(destination, afterId, limit);
    }

    @Override
    public List<Summary> findPending(List<String> ids) {
        return outbox.find(Filters.in("_id", ids))
                .projection(MessageDocuments.SUMMARY)
                .map(MessageDocuments::toSummary)
                .into(new ArrayList<>());
    }

    @Override
    public List<OperationsStore.Dead> findDead(List<String> ids) {
        return selectDead(Filters.in("_id", ids), ids.size());
    }

    @Override
    public List<OperationsStore.Dead> listDead(@Nullable String destination, String afterId, int limit) {
        return selectDead(
                Filters.and(
                        destination != null ? Filters.eq(MessageCollection.DESTINATION, destination) : Filters.empty(),
                        Filters.gt("_id", afterId)),
                limit);
    }

    @Override
    public List<String> deadIds(String destination) {
        return dead
                .find(Filters.eq(MessageCollection.DESTINATION, destination))
                .projection(Projections.include(MessageCollection.POSITION))
                .into(new ArrayList<>())
                .stream()
                .sorted(Comparator.comparingLong(MessageDocuments::positionOf))
                .map(document -> document.getString("_id").getValue())
                .toList();
    }

    @Override
    public long countDead(int exactUpTo) {
        return MongoCollections.count(dead, exactUpTo);
    }

    @Override
    public int deleteDead(List<String> ids) {
        return (int) dead.deleteMany(Filters.in("_id", ids)).getDeletedCount();
    }

    @Override
    public int deleteDeadBefore(Instant time, int limit) {
        return MongoCollections.deleteSome(dead, Filters.lt("parkedAt", time), limit);
    }

    @Override
    public List<StoredMessage> readAsTheCaller() {
        return callers.session()
                .map(asTheApplication::find)
                .orElseGet(outbox::find)
                .filter(Filters.exists(MessageCollection.POSITION))
                .sort(Sorts.ascending(MessageCollection.POSITION))
                .map(document -> MessageDocuments.toMessage(
                        document,
                        document.getString(MessageCollection.DESTINATION).getValue()))
                .into(new ArrayList<>());
    }

    private List<OperationsStore.Dead> selectDead(Bson filter, int limit) {
        return dead.find(filter)
                .projection(MessageDocuments.SUMMARY)
                .sort(Sorts.ascending("_id"))
                .limit(limit)
                .map(letter -> new OperationsStore.Dead(
                        MessageDocuments.toSummary(letter),
                        MessageDocuments.time(letter, "parkedAt"),
                        letter.getString("reason").getValue(),
                        letter.getString("errorClass").getValue(),
                        letter.getNumber("attempts").intValue()))
                .into(new ArrayList<>());
    }
}
