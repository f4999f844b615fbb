package dev.scsoutbox.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.ReadConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.CountOptions;
import com.mongodb.client.model.DeleteManyModel;
import com.mongodb.client.model.DeleteOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.internal.store.Counts;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonMaxKey;
import org.bson.BsonMinKey;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;
import org.bson.conversions.Bson;

/** The outbox collection. A position is a BSON timestamp, shifted so that it also ascends as a signed number. */
final class MessageCollection {

    static final String DESTINATION = "destination";
    static final String CAPTURED_AT = "capturedAt";
    static final String HELD_IN = "parked";
    static final String POSITION = "position";
    static final String SIZE = "size";

    /** The index has every field that a listing needs, so a listing reads no documents. */
    static final List<String> INDEX = List.of(DESTINATION, HELD_IN, POSITION, SIZE);

    static final Bson BY_QUEUE = Indexes.ascending(INDEX);

    private static final Bson LISTED =
            Projections.fields(Projections.include(HELD_IN, POSITION, SIZE), Projections.excludeId());

    private final MongoCollection<BsonDocument> collection;

    MessageCollection(MongoCollection<BsonDocument> collection) {
        this.collection = collection;
    }

    long count(int exactUpTo) {
        return Counts.bounded(
                exactUpTo,
                limit -> collection.countDocuments(
                        Filters.empty(), new CountOptions().hint(BY_QUEUE).limit(limit)),
                collection::estimatedDocumentCount);
    }

    Set<String> destinations(ClientSession session) {
        return collection.distinct(session, DESTINATION, String.class).into(new HashSet<>());
    }

    /**
     * Lists a queue from one snapshot. An ordinary scan yields to writers, so it could miss a message that commits
     * meanwhile and still see a later one.
     *
     * <p>The result is empty if the listing meets a document without a position, as InditexTech's scs-outbox writes
     * them. Those come just before the first queue in the index, so looking for them costs nothing.
     */
    Optional<List<Listing.Entry>> list(ClientSession session, String destination, long heldIn, int limit) {
        List<BsonDocument> listed = collection
                .withReadConcern(ReadConcern.SNAPSHOT)
                .find(session)
                .hint(BY_QUEUE)
                .min(bound(
                        destination,
                        heldIn == Selection.NOT_HELD ? BsonNull.VALUE : new BsonInt64(heldIn),
                        new BsonMinKey()))
                .max(bound(destination, new BsonInt64(heldIn), new BsonMaxKey()))
                .sort(BY_QUEUE)
                .projection(LISTED)
                .limit(limit)
                .batchSize(limit)
                .maxTime(Connection.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .into(new ArrayList<>());
        return listed.stream().allMatch(document -> document.isNumber(HELD_IN))
                ? Optional.of(listed.stream()
                        .map(document -> new Listing.Entry(
                                MessageDocuments.positionOf(document),
                                document.getNumber(SIZE, new BsonInt32(0)).longValue(),
                                null))
                        .toList())
                : Optional.empty();
    }

    private static Bson bound(String destination, BsonValue heldIn, BsonValue rest) {
        return new BsonDocument(DESTINATION, new BsonString(destination))
                .append(HELD_IN, heldIn)
                .append(POSITION, rest)
                .append(SIZE, rest);
    }

    /**
     * Reads the whole range of the positions, which is much cheaper than a list of them. Messages that have committed
     * into the range since the listing are filtered out.
     */
    List<StoredMessage> load(String destination, long heldIn, long[] positions) {
        List<StoredMessage> loaded = new ArrayList<>(positions.length);
        collection
                .find(Filters.and(queue(destination, heldIn), range(positions)))
                .hint(BY_QUEUE)
                .sort(Sorts.ascending(POSITION))
                .batchSize(positions.length + 1)
                .forEach(document -> {
                    if (Arrays.binarySearch(positions, MessageDocuments.positionOf(document)) >= 0) {
                        loaded.add(MessageDocuments.toMessage(document, destination));
                    }
                });
        return loaded;
    }

    void delete(List<Selection> selections) {
        collection.bulkWrite(selections.stream()
                .map(messages ->
                        new DeleteManyModel<BsonDocument>(exactly(messages), new DeleteOptions().hint(BY_QUEUE)))
                .toList());
    }

    void setAside(ClientSession session, Selection messages, long heldIn) {
        collection.updateMany(
                session, exactly(messages), Updates.set(HELD_IN, heldIn), new UpdateOptions().hint(BY_QUEUE));
    }

    /**
     * Moves the last messages that are set aside back to the destination's main queue, and returns whether there were
     * any.
     */
    boolean putBackLast(ClientSession session, String destination, int limit) {
        List<BsonValue> ids = collection
                .find(
                        session,
                        Filters.and(Filters.eq(DESTINATION, destination), Filters.gt(HELD_IN, Selection.NOT_HELD)))
                .hint(BY_QUEUE)
                .sort(Sorts.descending(HELD_IN, POSITION))
                .projection(Projections.include("_id"))
                .limit(limit)
                .map(document -> requireNonNull(document.get("_id")))
                .into(new ArrayList<>());
        return collection
                        .updateMany(session, Filters.in("_id", ids), Updates.set(HELD_IN, Selection.NOT_HELD))
                        .getMatchedCount()
                > 0;
    }

    private static Bson queue(String destination, long heldIn) {
        return Filters.and(Filters.eq(DESTINATION, destination), Filters.eq(HELD_IN, heldIn));
    }

    private static Bson range(long[] positions) {
        return Filters.and(
                Filters.gte(POSITION, timestamp(positions[0])),
                Filters.lte(POSITION, timestamp(positions[positions.length - 1])));
    }

    private static Bson exactly(Selection messages) {
        return Filters.and(
                queue(messages.destination(), messages.heldIn()),
                range(messages.positions()),
                Filters.in("_id", messages.ids()));
    }

    private static BsonTimestamp timestamp(long position) {
        return new BsonTimestamp(position ^ Long.MIN_VALUE);
    }
}
