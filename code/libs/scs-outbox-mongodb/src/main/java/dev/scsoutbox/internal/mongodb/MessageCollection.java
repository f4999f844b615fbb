package dev.scsoutbox.internal.mongodb;

import com.mongodb.ReadConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Accumulators;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.CountOptions;
import com.mongodb.client.model.DeleteOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonTimestamp;
import org.bson.conversions.Bson;

/** The outbox collection. A position is a BSON timestamp, shifted so that it also ascends as a signed number. */
final class MessageCollection {

    static final String DESTINATION = "destination";
    static final String CAPTURED_AT = "capturedAt";
    static final String PARKED = "parked";
    static final String POSITION = "position";
    static final String SIZE = "size";

    /** It covers a listing, which therefore reads no payload. */
    static final List<String> INDEX = List.of(DESTINATION, PARKED, POSITION, SIZE);

    static final Bson BY_QUEUE = Indexes.ascending(INDEX);

    private static final Bson LISTED =
            Projections.fields(Projections.include(PARKED, POSITION, SIZE), Projections.excludeId());

    private final MongoCollection<BsonDocument> collection;

    MessageCollection(MongoCollection<BsonDocument> collection) {
        this.collection = collection;
    }

    long count(int exactUpTo) {
        long counted = collection.countDocuments(
                Filters.empty(), new CountOptions().hint(BY_QUEUE).limit(exactUpTo + 1));
        return counted <= exactUpTo ? counted : Math.max(counted, collection.estimatedDocumentCount());
    }

    long count(String destination, int upTo) {
        return collection.countDocuments(
                Filters.eq(DESTINATION, destination),
                new CountOptions().hint(BY_QUEUE).limit(upTo));
    }

    /** The oldest is the first message of the queue or of a held group. The index gives each one's first without a scan. */
    Optional<Instant> oldest(String destination) {
        BsonDocument first = collection
                .aggregate(List.of(
                        Aggregates.match(Filters.eq(DESTINATION, destination)),
                        Aggregates.sort(Sorts.ascending(DESTINATION, PARKED, POSITION)),
                        Aggregates.group("$" + PARKED, Accumulators.first(POSITION, "$" + POSITION)),
                        Aggregates.sort(Sorts.ascending(POSITION)),
                        Aggregates.limit(1)))
                .allowDiskUse(true)
                .first();
        return Optional.ofNullable(first)
                .map(head -> collection
                        .find(Filters.and(
                                Filters.eq(DESTINATION, destination),
                                Filters.eq(PARKED, head.get("_id")),
                                Filters.eq(POSITION, head.get(POSITION))))
                        .projection(Projections.include(POSITION, CAPTURED_AT))
                        .first())
                .map(MessageDocuments::storedAt);
    }

    Set<String> destinations() {
        return collection.distinct(DESTINATION, String.class).into(new HashSet<>());
    }

    /** A scan that yields could pass a position before it commits and then meet its successor, hence the snapshot. */
    Listing list(ClientSession session, String destination, long mark, int limit) {
        LongStream.Builder positions = LongStream.builder();
        LongStream.Builder sizes = LongStream.builder();
        collection
                .withReadConcern(ReadConcern.SNAPSHOT)
                .find(session, queue(destination, mark))
                .hint(BY_QUEUE)
                .sort(Sorts.ascending(POSITION))
                .projection(LISTED)
                .limit(limit)
                .batchSize(limit)
                .forEach(document -> {
                    positions.add(MessageDocuments.positionOf(document));
                    sizes.add(document.getNumber(SIZE, new BsonInt32(0)).longValue());
                });
        return new Listing(positions.build().toArray(), sizes.build().toArray());
    }

    /** By range, which is much cheaper than by list. What committed into the range since the listing is left out. */
    List<StoredMessage> load(Selection messages) {
        List<StoredMessage> loaded = new ArrayList<>(messages.positions().length);
        collection
                .find(Filters.and(queue(messages.destination(), messages.mark()), range(messages)))
                .hint(BY_QUEUE)
                .sort(Sorts.ascending(POSITION))
                .batchSize(messages.positions().length + 1)
                .forEach(document -> {
                    if (Arrays.binarySearch(messages.positions(), MessageDocuments.positionOf(document)) >= 0) {
                        loaded.add(MessageDocuments.toMessage(document, messages.destination()));
                    }
                });
        return loaded;
    }

    void delete(Selection messages) {
        collection.deleteMany(exactly(messages), new DeleteOptions().hint(BY_QUEUE));
    }

    void mark(ClientSession session, Selection messages, long mark) {
        collection.updateMany(
                session, exactly(messages), Updates.set(PARKED, mark), new UpdateOptions().hint(BY_QUEUE));
    }

    /** Returns the last messages of some held group. */
    Optional<Selection> lastMarked(String destination, int limit) {
        List<BsonDocument> found = collection
                .find(Filters.and(Filters.eq(DESTINATION, destination), Filters.gt(PARKED, Hold.NO_GROUP)))
                .hint(BY_QUEUE)
                .sort(Sorts.descending(PARKED, POSITION))
                .projection(LISTED)
                .limit(limit)
                .into(new ArrayList<>());
        return found.stream()
                .findFirst()
                .map(last -> last.getNumber(PARKED))
                .map(mark -> new Selection(
                        destination,
                        mark.longValue(),
                        found.stream()
                                .filter(document -> mark.equals(document.get(PARKED)))
                                .mapToLong(MessageDocuments::positionOf)
                                .sorted()
                                .toArray()));
    }

    boolean hasMarked(ClientSession session, String destination, long mark) {
        return collection
                        .find(session, queue(destination, mark))
                        .hint(BY_QUEUE)
                        .projection(LISTED)
                        .first()
                != null;
    }

    private static Bson queue(String destination, long mark) {
        return Filters.and(Filters.eq(DESTINATION, destination), Filters.eq(PARKED, mark));
    }

    private static Bson range(Selection messages) {
        return Filters.and(
                Filters.gte(POSITION, timestamp(messages.first())), Filters.lte(POSITION, timestamp(messages.last())));
    }

    private static Bson exactly(Selection messages) {
        return Filters.and(
                queue(messages.destination(), messages.mark()),
                messages.isContiguous()
                        ? range(messages)
                        : Filters.in(
                                POSITION,
                                Arrays.stream(messages.positions())
                                        .mapToObj(MessageCollection::timestamp)
                                        .toList()));
    }

    private static BsonTimestamp timestamp(long position) {
        return new BsonTimestamp(position ^ Long.MIN_VALUE);
    }
}
