package dev.scsoutbox.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.CountOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.store.Counts;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.conversions.Bson;

/** What the library's collections have in common. */
public final class MongoCollections {

    private MongoCollections() {}

    /** Takes the value of {@code scs-outbox.<prefix>.collection-name}. */
    public static String collectionName(String prefix, String value) {
        String name = value.strip();
        OutboxConfigurationException.check(
                name.matches("(?!system\\.)[^$\\p{Cntrl}]{1,150}"),
                prefix + ".collection-name",
                value,
                "a name of up to 150 characters, with no $, that doesn't begin with system.");
        return name;
    }

    /** Deletes at most so many of the documents that match, and returns how many. */
    public static int deleteSome(MongoCollection<BsonDocument> collection, Bson filter, int limit) {
        List<BsonValue> ids = collection
                .find(filter)
                .projection(Projections.include("_id"))
                .limit(limit)
                .map(document -> requireNonNull(document.get("_id")))
                .into(new ArrayList<>());
        return ids.isEmpty()
                ? 0
                : (int) collection.deleteMany(Filters.in("_id", ids)).getDeletedCount();
    }

    /** Counts a collection's documents: exactly up to the limit, and by an estimate above it. */
    static long count(MongoCollection<BsonDocument> collection, int exactUpTo) {
        return Counts.bounded(
                exactUpTo,
                limit -> collection.countDocuments(
                        Filters.empty(), new CountOptions().hintString("_id_").limit(limit)),
                collection::estimatedDocumentCount);
    }
}
