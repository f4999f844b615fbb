package dev.scsoutbox.internal.archive.mongodb;

import com.mongodb.ErrorCategory;
import com.mongodb.MongoBulkWriteException;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.internal.archive.ArchiveStore;
import dev.scsoutbox.internal.archive.ArchivedMessage;
import dev.scsoutbox.internal.mongodb.MessageDocuments;
import dev.scsoutbox.internal.mongodb.MongoCollections;
import dev.scsoutbox.internal.mongodb.MongoDatabases;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonElement;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonNumber;
import org.bson.BsonSerializationException;
import org.bson.BsonString;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Stores a payload's JSON form as BSON, so that it can be queried. */
final class MongoArchiveStore implements ArchiveStore {

    /**
     * The deepest nesting of JSON that is stored. It is below the server's limit, past which the whole insert would be
     * refused.
     */
    private static final int MAX_DEPTH = 90;

    private static final String KEY_HASH = "keyHash";

    private final MongoCollection<BsonDocument> collection;

    private MongoArchiveStore(MongoCollection<BsonDocument> collection) {
        this.collection = collection.withTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    static ArchiveStore open(MongoDatabases databases, String name) {
        databases.prepare(name, List.of("destination", "capturedAt"));
        databases.prepare(name, List.of(KEY_HASH, "position"));
        return new MongoArchiveStore(databases.collection(name));
    }

    @Override
    public void insert(List<ArchivedMessage> messages) {
        BsonDateTime now = new BsonDateTime(System.currentTimeMillis());
        try {
            collection.insertMany(
                    messages.stream().map(message -> toDocument(message, now)).toList());
        } catch (MongoBulkWriteException e) {
            if (e.getWriteErrors().isEmpty()) {
                throw e;
            }
            throw e.getWriteErrors().get(0).getCategory() == ErrorCategory.DUPLICATE_KEY
                    ? new DuplicateKeyException("A message is archived already")
                    : new DataIntegrityViolationException("A message was refused", e);
        } catch (BsonSerializationException e) {
            throw new DataIntegrityViolationException("A message is too large", e);
        }
    }

    private static BsonDocument toDocument(ArchivedMessage message, BsonDateTime now) {
        StoredMessage stored = message.stored();
        return new BsonDocument("_id", new BsonString(stored.id()))
                .append("archivedAt", now)
                .append("capturedAt", new BsonDateTime(stored.capturedAt().toEpochMilli()))
                .append("destination", new BsonString(stored.destination()))
                .append(
                        "contentType",
                        message.contentType() != null ? new BsonString(message.contentType()) : BsonNull.VALUE)
                .append("headers", new BsonString(stored.headers()))
                .append("payload", new BsonBinary(stored.payload()))
                .append("serialization", new BsonString(message.serialization()))
                .append(
                        "jsonPayload",
                        message.json() != null
                                ? toBson(JsonMapper.shared().readTree(message.json()), 0)
                                : BsonNull.VALUE)
                .append("bindingName", new BsonString(stored.bindingName()))
                .append("position", new BsonInt64(stored.position()))
                .append(KEY_HASH, new BsonInt64(message.keyHash()))
                .append("partition", number(message.partition()))
                .append("offset", number(message.offset()));
    }

    private static BsonValue number(@Nullable Long value) {
        return value != null ? new BsonInt64(value) : BsonNull.VALUE;
    }

    /**
     * Converts node by node, because the driver's JSON parser would interpret keys such as {@code $date} as BSON types.
     */
    private static BsonValue toBson(JsonNode node, int depth) {
        if (depth > MAX_DEPTH) {
            throw new DataIntegrityViolationException("A message's JSON form is too deep");
        }
        return switch (node.getNodeType()) {
            case OBJECT ->
                new BsonDocument(node.propertyStream()
                        .map(field -> new BsonElement(field.getKey(), toBson(field.getValue(), depth + 1)))
                        .toList());
            case ARRAY ->
                new BsonArray(node.valueStream()
                        .map(element -> toBson(element, depth + 1))
                        .toList());
            case NUMBER ->
                node.isIntegralNumber() && node.canConvertToLong()
                        ? new BsonInt64(node.longValue())
                        : new BsonDouble(node.numberValue().doubleValue());
            case STRING -> new BsonString(node.stringValue());
            case BOOLEAN -> BsonBoolean.valueOf(node.booleanValue());
            default -> BsonNull.VALUE;
        };
    }

    @Override
    public Optional<ArchiveReader.Published> find(String id) {
        return read(collection.find(Filters.eq(id))).stream().findFirst();
    }

    @Override
    public List<ArchiveReader.Published> findByKey(long keyHash, int limit) {
        return read(collection
                .find(Filters.eq(KEY_HASH, keyHash))
                .sort(Sorts.descending("position"))
                .limit(limit));
    }

    @Override
    public long countByKey(long keyHash) {
        return collection.countDocuments(Filters.eq(KEY_HASH, keyHash));
    }

    @Override
    public int deleteByKey(long keyHash, int limit) {
        return MongoCollections.deleteSome(collection, Filters.eq(KEY_HASH, keyHash), limit);
    }

    /** Leaves out documents whose id is not a string, because {@link #setKeyHashes} could never update them. */
    @Override
    public List<Summary> listWithoutKeyHash(int limit) {
        return read(collection
                        .find(Filters.and(Filters.eq(KEY_HASH, null), Filters.type("_id", BsonType.STRING)))
                        .hint(Indexes.ascending(KEY_HASH, "position"))
                        .limit(limit))
                .stream()
                .map(ArchiveReader.Published::message)
                .toList();
    }

    @Override
    public void setKeyHashes(Map<String, Long> hashes) {
        collection.bulkWrite(hashes.entrySet().stream()
                .map(hash -> new UpdateOneModel<BsonDocument>(
                        Filters.eq(hash.getKey()), Updates.set(KEY_HASH, hash.getValue())))
                .toList());
    }

    @Override
    public List<ArchiveReader.Entry> list(String destination, Instant from, Instant to, long afterPosition, int limit) {
        return collection
                .withTimeout(0, TimeUnit.SECONDS)
                .find(Filters.and(
                        Filters.eq("destination", destination),
                        Filters.gte("capturedAt", from),
                        Filters.lt("capturedAt", to),
                        Filters.gt("position", afterPosition)))
                .projection(Projections.fields(
                        Projections.include("position"), Projections.computed("size", MessageDocuments.SIZE)))
                .sort(Sorts.ascending("position"))
                .allowDiskUse(true)
                .limit(limit)
                .map(document -> new ArchiveReader.Entry(
                        document.getString("_id").getValue(),
                        document.getNumber("position").longValue(),
                        document.getNumber("size").longValue()))
                .into(new ArrayList<>());
    }

    @Override
    public List<NewMessage> load(List<String> ids) {
        return collection
                .find(Filters.in("_id", ids))
                .projection(Projections.exclude("jsonPayload"))
                .map(MessageDocuments::toNewMessage)
                .into(new ArrayList<>());
    }

    /**
     * The condition on the capture time is there only so that the query can use that index. It excludes nothing,
     * because a message is always captured before it is archived.
     */
    @Override
    public int deleteBefore(Instant time, int limit) {
        return collection.distinct("destination", String.class).into(new ArrayList<>()).stream()
                .mapToInt(destination -> MongoCollections.deleteSome(
                        collection,
                        Filters.and(
                                Filters.eq("destination", destination),
                                Filters.lt("capturedAt", time),
                                Filters.lt("archivedAt", time)),
                        limit))
                .sum();
    }

    private static List<ArchiveReader.Published> read(FindIterable<BsonDocument> found) {
        return found.projection(Projections.fields(
                        MessageDocuments.SUMMARY, Projections.include("archivedAt", "partition", "offset")))
                .map(document -> new ArchiveReader.Published(
                        MessageDocuments.toSummary(document),
                        MessageDocuments.time(document, "archivedAt"),
                        document.get("partition") instanceof BsonNumber partition ? partition.intValue() : null,
                        document.get("offset") instanceof BsonNumber offset ? offset.longValue() : null))
                .into(new ArrayList<>());
    }
}
