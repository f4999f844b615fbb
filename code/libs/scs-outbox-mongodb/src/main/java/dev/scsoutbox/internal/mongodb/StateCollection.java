package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.ClaimLostException;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The small collection that instances share. */
record StateCollection(MongoCollection<BsonDocument> collection) {

    static final String SUFFIX = "_STATE";

    private static final String CLAIM_ID = "relay/claim";
    private static final Bson CLAIM = Filters.eq("_id", CLAIM_ID);

    void claim(String relay) {
        collection.updateOne(CLAIM, Updates.set("content", relay), new UpdateOptions().upsert(true));
    }

    /**
     * Throws if another relay has the claim. It writes to the claim's document, because only a write makes this
     * transaction conflict with a new claim.
     */
    void lockClaim(ClientSession session, @Nullable String relay) {
        if (relay != null
                && collection
                                .updateOne(
                                        session,
                                        Filters.and(CLAIM, Filters.eq("content", relay)),
                                        Updates.inc("uses", 1L))
                                .getMatchedCount()
                        == 0) {
            throw new ClaimLostException();
        }
    }

    @Nullable
    String claimant() {
        BsonDocument claim = collection.find(CLAIM).first();
        return claim != null ? claim.getString("content").getValue() : null;
    }

    /** Adds the pauses and the claim, from one query, to what the other collections say. */
    Backlog complete(Set<String> pending, Set<String> held) {
        Map<String, Set<String>> byKind =
                collection.find(Filters.regex("_id", "^(paused|relay)/")).into(new ArrayList<>()).stream()
                        .collect(Collectors.groupingBy(
                                state -> state.getString("_id").getValue().split("/", 2)[0],
                                Collectors.mapping(
                                        state -> state.getString("content").getValue(), Collectors.toSet())));
        return new Backlog(
                pending,
                held,
                byKind.getOrDefault("paused", Set.of()),
                byKind.getOrDefault("relay", Set.of()).stream().findAny().orElse(null));
    }
}
