package dev.scsoutbox.chaos;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import dev.scsoutbox.servers.MongoServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.store.StoredMessage;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.bson.BsonTimestamp;
import org.bson.Document;

/** A site in MongoDB. */
final class MongoSite implements Site {

    private final MongoServer server = MongoServer.shared();
    private final MongoDatabase database = server.newDatabase();
    private final MongoCollection<Document> outbox = database.getCollection("SCS_OUTBOX");
    private final String uri = server.uri(database.getName());
    private final Proxy proxy = new Proxy(URI.create(uri).getPort());

    MongoSite() {
        database.createCollection("transactions");
        database.createCollection("effects");
        database.getCollection("accounts")
                .insertMany(IntStream.range(0, Books.ACCOUNTS)
                        .mapToObj(account -> new Document("_id", account).append("last", 0L))
                        .toList());
    }

    @Override
    public List<String> settings() {
        return List.of("spring.mongodb.uri=" + proxy.inFrontOf(uri), Technology.PROPERTY + "=MONGODB");
    }

    @Override
    public Proxy proxy() {
        return proxy;
    }

    @Override
    public Map<String, String> steps() {
        return new TreeMap<>(Map.of(
                "an insert",
                "scs-outbox-types",
                "a commit",
                "commitTransaction",
                "a survey",
                "distinct",
                "a lock write",
                "shedLock",
                "a claim",
                "SCS_OUTBOX_STATE",
                "a listing",
                "snapshot",
                "a load",
                "$gte",
                "a delete",
                "deletes"));
    }

    @Override
    public List<Books.Transaction> transactions() {
        return database.getCollection("transactions")
                .find()
                .map(row -> new Books.Transaction(
                        row.getString("_id"), row.getInteger("account"), row.getLong("last"), row.getInteger("count")))
                .into(new ArrayList<>());
    }

    @Override
    public List<String> effects() {
        return database.getCollection("effects")
                .find()
                .map(row -> row.getString("effect"))
                .into(new ArrayList<>());
    }

    @Override
    public long pending(List<String> destinations) {
        return outbox.countDocuments(Filters.in("destination", destinations));
    }

    @Override
    public long marked() {
        return outbox.countDocuments(Filters.gt("parked", 0));
    }

    @Override
    public void createAsOriginal() {
        database.createCollection("SCS_OUTBOX");
    }

    @Override
    public void add(List<StoredMessage> rows, boolean asOriginal) {
        outbox.insertMany(rows.stream()
                .map(row -> {
                    Document document = new Document(Map.of(
                            "_id",
                            row.id(),
                            "bindingName",
                            row.bindingName(),
                            "capturedAt",
                            row.capturedAt(),
                            "destination",
                            row.destination(),
                            "headers",
                            row.headers(),
                            "payload",
                            row.payload()));
                    return asOriginal
                            ? document
                            : document.append("position", new BsonTimestamp())
                                    .append("parked", 0L)
                                    .append("size", row.headers().length() + row.payload().length);
                })
                .toList());
    }

    @Override
    public void deleteLock() {
        database.getCollection("shedLock").deleteMany(Filters.empty());
    }

    @Override
    public void kill() {
        server.kill();
    }

    @Override
    public void restart() {
        server.start();
    }
}
