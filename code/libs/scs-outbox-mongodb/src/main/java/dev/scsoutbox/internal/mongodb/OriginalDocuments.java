package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.ClientSession;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.store.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.bson.conversions.Bson;

/**
 * Gives a position to the documents that InditexTech's scs-outbox inserts. The position is computed from the document
 * alone, so several instances can do this at the same time. Its seconds are those of the capture. Its increment is made
 * of the millisecond and the order of storage, and is higher than any that the server gives out.
 */
final class OriginalDocuments {

    private static final int AT_A_TIME = 1000;
    private static final int RECORD_ID_BITS = 21;

    /**
     * How far {@link #givePositions} moves positions into the past: about thirty years, more than any difference between
     * clocks.
     */
    private static final long HEAD_START_SECONDS = 1_000_000_000;

    private static final Bson UNPLACED = Filters.eq(MessageCollection.HELD_IN, null);
    private static final Bson FIELDS = Projections.fields(
            Projections.include(MessageCollection.CAPTURED_AT),
            Projections.computed(MessageCollection.SIZE, new Document("$bsonSize", "$$ROOT")));

    private final MongoCollection<BsonDocument> collection;

    OriginalDocuments(MongoCollection<BsonDocument> collection) {
        this.collection = collection;
    }

    /** Puts the pending documents ahead of everything that this library will store. */
    void givePositions() {
        place(collection.find(UNPLACED), HEAD_START_SECONDS, collection::bulkWrite);
    }

    /**
     * Gives positions to the documents that InditexTech's scs-outbox has inserted since the upgrade, during a rolling
     * deploy.
     */
    void adopt(ClientSession session, String destination) {
        place(
                collection
                        .find(session, Filters.and(Filters.eq(MessageCollection.DESTINATION, destination), UNPLACED))
                        .hint(MessageCollection.BY_QUEUE),
                0,
                updates -> collection.bulkWrite(session, updates));
    }

    private void place(
            FindIterable<BsonDocument> unplaced, long headStart, Consumer<List<UpdateOneModel<BsonDocument>>> write) {
        List<UpdateOneModel<BsonDocument>> updates = new ArrayList<>();
        try (MongoCursor<BsonDocument> cursor =
                unplaced.projection(FIELDS).showRecordId(true).cursor()) {
            while (cursor.hasNext()) {
                BsonDocument document = cursor.next();
                updates.add(new UpdateOneModel<>(
                        Filters.and(Filters.eq("_id", document.get("_id")), UNPLACED),
                        Updates.combine(
                                Updates.set(MessageCollection.POSITION, position(document, headStart)),
                                Updates.set(MessageCollection.HELD_IN, Selection.NOT_HELD),
                                Updates.set(MessageCollection.SIZE, document.get(MessageCollection.SIZE)))));
                if (updates.size() == AT_A_TIME || !cursor.hasNext()) {
                    write.accept(updates);
                    updates.clear();
                }
            }
        }
    }

    private static BsonTimestamp position(BsonDocument document, long headStart) {
        long millis = document.get(MessageCollection.CAPTURED_AT) instanceof BsonDateTime time
                ? Math.max(0, time.getValue())
                : 0;
        long stored = document.getNumber("$recordId").longValue() & ((1 << RECORD_ID_BITS) - 1);
        long increment = (1L << 31) | (millis % 1000 << RECORD_ID_BITS) | stored;
        return new BsonTimestamp((Math.max(1, millis / 1000 - headStart) << 32) | increment);
    }
}
