package dev.scsoutbox.mongodb;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.store.ClaimLostException;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The small collection that instances share. */
record StateCollection(MongoCollection<BsonDocument> collection) {

    static final String SUFFIX = "_STATE";

    private static final Bson CLAIM = Filters.eq("_id", "relay/claim");

    void claim(String relay) {
        collection.updateOne(CLAIM, Updates.set("content", relay), new UpdateOptions().upsert(true));
    }

    /** Writes to the claim, because only a write makes the transaction conflict with a new one. */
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
}
