package dev.scsoutbox.inbox;

import com.mongodb.MongoException;
import com.mongodb.MongoServerException;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.internal.mongodb.MongoCollections;
import dev.scsoutbox.internal.mongodb.MongoDatabases;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.time.Instant;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.Document;

/** The inbox collection. It upserts, because a duplicate key would abort the transaction. */
record MongoInboxStore(MongoDatabases databases, String name, TransactionTracker transactions) implements InboxStore {

    private static final String RECEIVED_AT = "receivedAt";

    static InboxStore open(MongoDatabases databases, String name, TransactionTracker transactions) {
        databases.prepare(name, List.of(RECEIVED_AT));
        return new MongoInboxStore(databases, name, transactions);
    }

    @Override
    public List<InboxKey> add(List<InboxKey> keys) {
        List<UpdateOneModel<BsonDocument>> upserts = keys.stream()
                .map(key -> new UpdateOneModel<BsonDocument>(
                        Filters.eq(new Document("consumer", key.consumer())
                                .append("destination", key.destination())
                                .append("id", key.id())),
                        Updates.setOnInsert(RECEIVED_AT, Instant.now()),
                        new UpdateOptions().upsert(true)))
                .toList();
        try {
            return databases.inCurrentTransaction(transactions, name).bulkWrite(upserts).getUpserts().stream()
                    .map(upsert -> keys.get(upsert.getIndex()))
                    .toList();
        } catch (MongoServerException e) {
            throw e.hasErrorLabel(MongoException.TRANSIENT_TRANSACTION_ERROR_LABEL) ? new Inbox.InProgress(e) : e;
        }
    }

    @Override
    public int deleteBefore(Instant time, int limit) {
        return MongoCollections.deleteSome(databases.collection(name), Filters.lt(RECEIVED_AT, time), limit);
    }
}
