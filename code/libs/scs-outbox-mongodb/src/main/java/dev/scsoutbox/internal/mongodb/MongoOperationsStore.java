package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.CountOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** Operations in MongoDB. A dead letter is the outbox's document with four more fields. */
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
    private final MessageCollection messages;
    private final HoldCollection holds;
    private final StateCollection state;

    MongoOperationsStore(Connection application, Callers callers, Connection connection, String name) {
        this.asTheApplication = application.collection(name);
        this.callers = callers;
        this.name = name;
        this.connection = connection;
        this.outbox = connection.collection(name);
        this.dead = connection.collection(name + DEAD_SUFFIX);
        this.messages = new MessageCollection(outbox);
        this.holds = new HoldCollection(connection.collection(name + HoldCollection.SUFFIX));
        this.state = new StateCollection(connection.collection(name + StateCollection.SUFFIX));
    }

    @Override
    public Instant now() {
        return MessageDocuments.time(
                connection.database().runCommand(new Document("hello", 1), BsonDocument.class), "localTime");
    }

    @Override
    public OperationsStore.Queue queue(String destination, int countUpTo) {

        return new OperationsStore.Queue(
                messages.count(destination, countUpTo),
                messages.oldest(destination).orElse(null),
                holds.count(destination),
                holds.missing(destination).orElse(null));
    }

    @Override
    public List<Hold> listHolds(@Nullable String destination, String afterId, int limit) {
        return holds.list(destination, afterId, limit);
    }

    @Override
    public List<Summary> findPending(List<String> ids) {
        return MongoDatabases.summaries(outbox, ids);
    }

    @Override
    public Optional<OperationsStore.Dead> findDead(String id) {
        return selectDead(Filters.eq(id), 1).stream().findFirst();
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
        long counted = dead.countDocuments(
                Filters.empty(), new CountOptions().hintString("_id_").limit(exactUpTo + 1));
        return counted <= exactUpTo ? counted : Math.max(counted, dead.estimatedDocumentCount());
    }

    @Override
    public int retry(String destination, @Nullable String messageId, Instant time) {
        return connection.inTransaction(session -> holds.makeDue(session, destination, messageId, time));
    }

    @Override
    public boolean park(String destination, String messageId, String reason, Instant time) {
        BsonDateTime now = new BsonDateTime(now().toEpochMilli());
        return connection.inTransaction(session -> {
            Hold hold = holds.naming(session, destination, messageId).orElse(null);
            BsonDocument message = hold != null ? outbox.findOneAndDelete(session, Filters.eq(messageId)) : null;
            if (hold == null || message == null) {
                return false;
            }
            dead.insertOne(
                    session,
                    message.append("parkedAt", now)
                            .append("reason", new BsonString(reason))
                            .append("errorClass", new BsonString(hold.errorClass()))
                            .append("attempts", new BsonInt32(hold.attempts())));
            return holds.makeDue(session, destination, messageId, time) > 0;
        });
    }

    @Override
    public int requeue(List<String> ids) {
        return connection.inTransaction(session -> {
            int moved = 0;
            for (String id : ids) {
                BsonDocument letter = dead.findOneAndDelete(session, Filters.eq(id));
                if (letter != null) {
                    outbox.insertOne(session, MessageDocuments.toDocument(MessageDocuments.toNewMessage(letter)));
                    moved++;
                }
            }
            return moved;
        });
    }

    @Override
    public boolean deleteDead(String id) {
        return dead.deleteOne(Filters.eq(id)).getDeletedCount() > 0;
    }

    @Override
    public int deleteDeadBefore(Instant time, int limit) {
        return MongoDatabases.deleteSome(dead, Filters.lt("parkedAt", time), limit);
    }

    @Override
    public int append(List<NewMessage> added) {
        Bson ids = Filters.in("_id", added.stream().map(NewMessage::id).toList());
        return connection.inTransaction(session -> {
            Set<String> taken = new HashSet<>();
            Stream.of(outbox, dead)
                    .forEach(collection -> collection
                            .distinct(session, "_id", ids, String.class)
                            .into(taken));
            List<BsonDocument> documents = added.stream()
                    .filter(message -> !taken.contains(message.id()))
                    .map(MessageDocuments::toDocument)
                    .toList();
            return documents.isEmpty()
                    ? 0
                    : outbox.insertMany(session, documents).getInsertedIds().size();
        });
    }

    @Override
    public boolean setPaused(String destination, boolean paused) {
        return state.setPaused(destination, paused);
    }

    @Override
    public List<StoredMessage> readAll(boolean asTheCaller) {
        return callers.session()
                .filter(session -> asTheCaller)
                .map(asTheApplication::find)
                .orElseGet(outbox::find)
                .filter(Filters.exists(MessageCollection.POSITION))
                .sort(Sorts.ascending(MessageCollection.POSITION))
                .map(document -> MessageDocuments.toMessage(
                        document,
                        document.getString(MessageCollection.DESTINATION).getValue()))
                .into(new ArrayList<>());
    }

    @Override
    public void eraseAll() {
        Stream.of("", DEAD_SUFFIX, HoldCollection.SUFFIX, StateCollection.SUFFIX)
                .forEach(suffix -> connection.collection(name + suffix).deleteMany(Filters.empty()));
    }

    private List<OperationsStore.Dead> selectDead(Bson filter, int limit) {
        return dead.find(filter)
                .projection(MongoDatabases.SUMMARY)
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
