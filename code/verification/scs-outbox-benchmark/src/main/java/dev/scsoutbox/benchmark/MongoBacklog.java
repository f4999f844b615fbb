package dev.scsoutbox.benchmark;

import com.mongodb.WriteConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import dev.scsoutbox.servers.MongoServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.bson.types.Binary;

/** Backlogs in MongoDB. */
final class MongoBacklog implements BacklogStore {

    private final MongoServer server = MongoServer.shared();
    private final MongoDatabase database = server.newDatabase();
    private final MongoCollection<Document> bare =
            database.getCollection("bare").withWriteConcern(WriteConcern.MAJORITY);

    @Override
    public Technology technology() {
        return Technology.MONGODB;
    }

    @Override
    public Map<String, Object> properties() {
        return Map.of("spring.mongodb.uri", server.uri(database.getName()));
    }

    @Override
    public void addToOutbox(List<NewMessage> messages) {
        database.getCollection("SCS_OUTBOX")
                .insertMany(messages.stream()
                        .map(message -> new Document("_id", message.id())
                                .append("position", new BsonTimestamp())
                                .append("bindingName", message.bindingName())
                                .append("capturedAt", Instant.now())
                                .append("destination", message.destination())
                                .append("headers", message.headers())
                                .append("payload", message.payload())
                                .append("parked", 0L)
                                .append("size", message.headers().length() + message.payload().length))
                        .toList());
    }

    @Override
    public void addToBare(List<Bare> rows) {
        bare.insertMany(rows.stream()
                .map(row -> new Document("_id", row.id())
                        .append("k", row.key())
                        .append("v", row.value())
                        .append("h", row.headers()))
                .toList());
    }

    @Override
    public List<Bare> readBare(long after, int limit) {
        return bare.find(Filters.gt("_id", after))
                .sort(Sorts.ascending("_id"))
                .limit(limit)
                .batchSize(limit)
                .map(row -> new Bare(
                        row.getLong("_id"),
                        row.get("k", Binary.class).getData(),
                        row.get("v", Binary.class).getData(),
                        row.getString("h")))
                .into(new ArrayList<>());
    }

    @Override
    public void deleteBare(long first, long last) {
        bare.deleteMany(Filters.and(Filters.gte("_id", first), Filters.lte("_id", last)));
    }

    @Override
    public void settle() {
        server.client().getDatabase("admin").runCommand(new Document("fsync", 1));
    }

    @Override
    public void close() {
        database.drop();
    }
}
