package dev.scsoutbox.inbox;

import com.mongodb.MongoException;
import com.mongodb.MongoServerException;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.internal.mongodb.MongoDatabases;
import dev.scsoutbox.internal.store.TransactionTracker;
import java.time.Instant;
import java.util.List;
import org.bson.Document;

/** The inbox collection. It upserts, because a duplicate key would abort the transaction. */
record MongoInboxStore(MongoDatabases databases, String name, TransactionTracker transactions) implements InboxStore {

    private static final String RECEIVED_AT = "receivedAt";

    static InboxStore open(MongoDatabases databases, String name, TransactionTracker transactions) {
        databases.prepare(name, List.of(RECEIVED_AT));
        return new MongoInboxStore(databases, name, transactions);
    }

    @Override
    public boolean add(InboxKey key) {
        Document id = new Document("consumer", key.consumer())
                .append("destination", key.destination())
                .append("id", key.id());
        try {
            return databases
                            .inCurrentTransaction(transactions, name)
                            .updateOne(
                                    Filters.eq(id),
                                    Updates.setOnInsert(RECEIVED_AT, Instant.now()),
                                    new UpdateOptions().upsert(true))
                            .getUpsertedId()
                    != null;
        } catch (MongoServerException e) {
            throw e.hasErrorLabel(MongoException.TRANSIENT_TRANSACTION_ERROR_LABEL) ? new Inbox.InProgress(e) : e;
        }
    }

    @Override
    public int deleteBefore(Instant time, int limit) {
        return MongoDatabases.deleteSome(databases.collection(name), Filters.lt(RECEIVED_AT, time), limit);
    }

    @Override
    public void eraseAll() {
        databases.collection(name).deleteMany(Filters.empty());
    }
}
