package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Accumulators;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.store.Hold;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The collection of holds. */
final class HoldCollection {

    static final String SUFFIX = "_HOLD";

    private static final String DESTINATION = "destination";
    private static final String GROUP = "groupHash";
    private static final String MESSAGE_ID = "messageId";
    private static final String NEXT_ATTEMPT = "nextAttempt";

    static final List<String> INDEX = List.of(DESTINATION, NEXT_ATTEMPT);

    private final MongoCollection<BsonDocument> collection;

    HoldCollection(MongoCollection<BsonDocument> collection) {
        this.collection = collection;
    }

    Set<String> destinations() {
        return collection.distinct(DESTINATION, String.class).into(new HashSet<>());
    }

    List<Hold> find(String destination, Collection<Long> groups) {
        return collection
                .find(among(destination, groups))
                .map(HoldCollection::toHold)
                .into(new ArrayList<>());
    }

    List<Hold> nextGroupHolds(String destination, int limit) {
        return collection
                .find(Filters.and(Filters.eq(DESTINATION, destination), Filters.ne(GROUP, Hold.WHOLE_DESTINATION)))
                .sort(Sorts.ascending(NEXT_ATTEMPT))
                .limit(limit)
                .map(HoldCollection::toHold)
                .into(new ArrayList<>());
    }

    List<Hold> list(@Nullable String destination, String afterId, int limit) {
        return collection
                .find(Filters.and(
                        destination != null ? Filters.eq(DESTINATION, destination) : Filters.empty(),
                        Filters.gt(MESSAGE_ID, afterId)))
                .sort(Sorts.ascending(MESSAGE_ID))
                .limit(limit)
                .map(HoldCollection::toHold)
                .into(new ArrayList<>());
    }

    List<OperationsStore.HoldCount> count(String messages) {
        return collection
                .aggregate(List.of(
                        Aggregates.lookup(messages, MESSAGE_ID, "_id", "message"),
                        Aggregates.unwind("$message"),
                        Aggregates.group(
                                new Document(DESTINATION, "$" + DESTINATION)
                                        .append("reason", "$reason")
                                        .append(
                                                "whole",
                                                new Document("$eq", List.of("$" + GROUP, Hold.WHOLE_DESTINATION))),
                                Accumulators.max("errorClass", "$errorClass"),
                                Accumulators.min("heldSince", "$heldSince"),
                                Accumulators.min(NEXT_ATTEMPT, "$" + NEXT_ATTEMPT),
                                Accumulators.sum("count", 1))))
                .map(found -> {
                    BsonDocument kind = found.getDocument("_id");
                    return new OperationsStore.HoldCount(
                            kind.getString(DESTINATION).getValue(),
                            kind.getBoolean("whole").getValue(),
                            Hold.Reason.valueOf(kind.getString("reason").getValue()),
                            found.getString("errorClass").getValue(),
                            MessageDocuments.time(found, "heldSince"),
                            MessageDocuments.time(found, NEXT_ATTEMPT),
                            found.getNumber("count").longValue());
                })
                .into(new ArrayList<>());
    }

    List<Hold> naming(ClientSession session, String destination, String messageId) {
        return collection
                .find(session, of(destination, messageId))
                .map(HoldCollection::toHold)
                .into(new ArrayList<>());
    }

    int makeDue(ClientSession session, String destination, @Nullable String messageId, Instant time) {
        return (int) collection
                .updateMany(session, of(destination, messageId), Updates.set(NEXT_ATTEMPT, time))
                .getMatchedCount();
    }

    private static Bson of(String destination, @Nullable String messageId) {
        return Filters.and(
                Filters.eq(DESTINATION, destination),
                messageId != null ? Filters.eq(MESSAGE_ID, messageId) : Filters.empty());
    }

    void save(ClientSession session, Collection<Hold> holds) {
        collection.bulkWrite(
                session,
                holds.stream()
                        .map(hold -> new ReplaceOneModel<>(
                                Filters.eq("_id", id(hold.destination(), hold.group())),
                                toDocument(hold),
                                new ReplaceOptions().upsert(true)))
                        .toList());
    }

    void delete(ClientSession session, String destination, Collection<Long> groups) {
        collection.deleteMany(session, among(destination, groups));
    }

    void deleteAll(ClientSession session, String destination) {
        collection.deleteMany(session, Filters.eq(DESTINATION, destination));
    }

    private static Bson among(String destination, Collection<Long> groups) {
        return Filters.in(
                "_id", groups.stream().map(group -> id(destination, group)).toList());
    }

    private static String id(String destination, long group) {
        return group + "/" + destination;
    }

    private static BsonDocument toDocument(Hold hold) {
        return new BsonDocument(DESTINATION, new BsonString(hold.destination()))
                .append(GROUP, new BsonInt64(hold.group()))
                .append("strategy", new BsonString(hold.strategy()))
                .append(MESSAGE_ID, new BsonString(hold.messageId()))
                .append("reason", new BsonString(hold.reason().name()))
                .append("errorClass", new BsonString(hold.errorClass()))
                .append("attempts", new BsonInt32(hold.attempts()))
                .append("heldSince", new BsonDateTime(hold.since().toEpochMilli()))
                .append(NEXT_ATTEMPT, new BsonDateTime(hold.nextAttempt().toEpochMilli()));
    }

    private static Hold toHold(BsonDocument document) {
        return new Hold(
                document.getString(DESTINATION).getValue(),
                document.getNumber(GROUP).longValue(),
                document.getString("strategy").getValue(),
                document.getString(MESSAGE_ID).getValue(),
                Hold.Reason.valueOf(document.getString("reason").getValue()),
                document.getString("errorClass").getValue(),
                document.getNumber("attempts").intValue(),
                Instant.ofEpochMilli(document.getDateTime("heldSince").getValue()),
                Instant.ofEpochMilli(document.getDateTime(NEXT_ATTEMPT).getValue()));
    }
}
