package dev.scsoutbox.tests;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.servers.MongoServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.tests.Store.OriginalRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.bson.Document;
import org.bson.types.Binary;
import org.springframework.context.annotation.Bean;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import tools.jackson.databind.json.JsonMapper;

record MongoStore(MongoDatabase database) implements Store {

    static class Transactions {

        @Bean
        MongoTransactionManager transactionManager(MongoDatabaseFactory factory) {
            return new MongoTransactionManager(factory);
        }
    }

    static MongoStore create() {
        return new MongoStore(MongoServer.shared().newDatabase());
    }

    String uri() {
        return MongoServer.shared().uri(database.getName());
    }

    MongoCollection<Document> outbox() {
        return database.getCollection("SCS_OUTBOX");
    }

    @Override
    public void configure(App.Builder app) {
        app.using(Technology.MONGODB).source(Transactions.class).with("spring.mongodb.uri=" + uri());
    }

    @Override
    public long pending() {
        return outbox().countDocuments();
    }

    @Override
    public long holds() {
        return database.getCollection("SCS_OUTBOX_HOLD").countDocuments();
    }

    @Override
    public List<String> ids() {
        return outbox().find()
                .sort(Sorts.ascending("position"))
                .map(document -> document.getString("_id"))
                .into(new ArrayList<>());
    }

    @Override
    public String headers(String id) {
        return outbox().find(Filters.eq(id)).first().getString("headers");
    }

    @Override
    public void setHeaders(String id, String headers) {
        outbox().updateOne(Filters.eq(id), Updates.set("headers", headers));
    }

    @Override
    public void setPayload(String id, byte[] payload) {
        outbox().updateOne(Filters.eq(id), Updates.set("payload", payload));
    }

    @Override
    public void delete(String id) {
        outbox().deleteOne(Filters.eq(id));
    }

    @Override
    public void deleteHolds() {
        database.getCollection("SCS_OUTBOX_HOLD").deleteMany(Filters.empty());
    }

    @Override
    public void deleteLock() {
        database.getCollection("shedLock").deleteMany(Filters.empty());
    }

    @Override
    public void createAsOriginal() {
        outbox().createIndex(Indexes.ascending("capturedAt"));
    }

    @Override
    public void insertAsOriginal(OriginalRow row) {
        outbox().insertOne(new Document("_id", row.id())
                .append("bindingName", row.binding())
                .append("capturedAt", row.capturedAt())
                .append("destination", row.destination())
                .append("headers", row.headers())
                .append("payload", row.payload()));
    }

    @Override
    public Map<String, Map<String, Object>> archive() {
        Map<String, Map<String, Object>> rows = new HashMap<>();
        for (Document document : database.getCollection("SCS_OUTBOX_ARCHIVE").find()) {
            Map<String, Object> fields = new HashMap<>();
            document.forEach((name, value) ->
                    fields.put(name.toLowerCase(Locale.ROOT), value instanceof Binary bytes ? bytes.getData() : value));
            fields.computeIfPresent(
                    "jsonpayload", (name, value) -> JsonMapper.shared().writeValueAsString(value));
            rows.put(document.getString("_id"), fields);
        }
        return rows;
    }

    @Override
    public void createArchiveAsOriginal() {
        database.getCollection("SCS_OUTBOX_ARCHIVE")
                .insertOne(new Document("_id", "old").append("payload", new byte[] {1}));
    }

    /** A dropped collection would come back with the next insert. */
    @Override
    public void breakArchive() {
        database.runCommand(
                new Document("collMod", "SCS_OUTBOX_ARCHIVE").append("validator", Filters.exists("nothing")));
    }

    @Override
    public void whileMovesFail(String id, String table, Runnable work) {
        Document target = new Document("collMod", table.equals("SCS_OUTBOX") ? "SCS_OUTBOX_DEAD" : "SCS_OUTBOX");
        database.runCommand(new Document(target).append("validator", Filters.ne("_id", id)));
        work.run();
        database.runCommand(new Document(target).append("validator", new Document()));
    }
}
