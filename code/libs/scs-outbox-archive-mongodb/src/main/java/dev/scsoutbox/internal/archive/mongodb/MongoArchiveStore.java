package dev.scsoutbox.internal.archive.mongodb;

import com.mongodb.ErrorCategory;
import com.mongodb.MongoBulkWriteException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import dev.scsoutbox.internal.archive.ArchiveStore;
import dev.scsoutbox.internal.archive.ArchivedMessage;
import dev.scsoutbox.internal.mongodb.MongoDatabases;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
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
import org.bson.BsonSerializationException;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Stores a payload's JSON form as BSON, so that it can be queried. */
final class MongoArchiveStore implements ArchiveStore {

    /** Below the server's limit, past which it would refuse the whole command. */
    private static final int MAX_DEPTH = 90;

    private final MongoCollection<BsonDocument> collection;

    private MongoArchiveStore(MongoCollection<BsonDocument> collection) {
        this.collection = collection.withTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    static ArchiveStore open(MongoDatabases databases, String name) {
        databases.prepare(name, List.of("destination", "capturedAt"));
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
                .append("position", new BsonInt64(stored.position()));
    }

    /** Not by the driver's parser, which would take keys such as {@code $date} for types. */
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
    public Optional<Summary> find(String id) {
        return MongoDatabases.summaries(collection, List.of(id)).stream().findFirst();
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
                        Projections.include("position"), Projections.computed("size", MongoDatabases.SIZE)))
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
                .map(MongoDatabases::toNewMessage)
                .into(new ArrayList<>());
    }

    /** A message is captured before it is archived, so the index on the one time finds the other. */
    @Override
    public int deleteBefore(Instant time, int limit) {
        return collection.distinct("destination", String.class).into(new ArrayList<>()).stream()
                .mapToInt(destination -> MongoDatabases.deleteSome(
                        collection,
                        Filters.and(
                                Filters.eq("destination", destination),
                                Filters.lt("capturedAt", time),
                                Filters.lt("archivedAt", time)),
                        limit))
                .sum();
    }

    @Override
    public void eraseAll() {
        collection.deleteMany(Filters.empty());
    }
}
