package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.internal.store.SharedState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;

/** The shared state in MongoDB. */
record MongoSharedState(MongoCollection<BsonDocument> state, MongoCollection<BsonDocument> outbox)
        implements SharedState {

    private static final String CONTENT = "content";

    @Override
    public Optional<String> get(String kind, String name) {
        return Optional.ofNullable(state.find(entry(kind, name)).first())
                .map(found -> found.getString(CONTENT).getValue());
    }

    @Override
    public List<String> all(String kind) {
        return state.find(Filters.regex("_id", "^" + kind + "/"))
                .map(found -> found.getString(CONTENT).getValue())
                .into(new ArrayList<>());
    }

    @Override
    public void remove(String kind, String name) {
        state.deleteOne(entry(kind, name));
    }

    @Override
    public String place() {
        return outbox.getNamespace().getFullName();
    }

    @Override
    public void put(String kind, String name, String content) {
        state.updateOne(entry(kind, name), Updates.set(CONTENT, content), new UpdateOptions().upsert(true));
    }

    @Override
    public String putIfAbsent(String kind, String name, String content) {
        state.updateOne(entry(kind, name), Updates.setOnInsert(CONTENT, content), new UpdateOptions().upsert(true));
        return get(kind, name).orElseThrow();
    }

    @Override
    public Map<String, Set<String>> pendingBindings() {
        return outbox.distinct("bindingName", String.class).into(new ArrayList<>()).stream()
                .collect(Collectors.toMap(
                        binding -> binding,
                        binding -> outbox.distinct(
                                        MessageCollection.DESTINATION, Filters.eq("bindingName", binding), String.class)
                                .into(new HashSet<>())));
    }

    @Override
    public Optional<String> ownTableName() {
        return Optional.of(outbox.getNamespace().getCollectionName()).filter(name -> !name.equals("SCS_OUTBOX"));
    }

    private static Bson entry(String kind, String name) {
        return Filters.eq("_id", kind + "/" + name);
    }
}
