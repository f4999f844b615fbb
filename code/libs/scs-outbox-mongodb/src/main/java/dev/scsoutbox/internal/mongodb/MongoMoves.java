package dev.scsoutbox.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import dev.scsoutbox.internal.store.Moves;
import dev.scsoutbox.internal.store.Shelf;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/**
 * Moves documents in one transaction. It takes no locks: if another transaction has moved one of the documents
 * meanwhile, this transaction starts again.
 */
record MongoMoves(Connection connection, String name, ClientSession session) implements Moves {

    static Moves.Transactions on(Connection connection, String name) {
        return new Moves.Transactions() {
            @Override
            public <T> T run(Function<Moves, T> work) {
                return connection.inTransaction(session -> work.apply(new MongoMoves(connection, name, session)));
            }
        };
    }

    @Override
    public int makeDue(String destination, @Nullable String messageId, Instant time) {
        return holds().makeDue(session, destination, messageId, time);
    }

    @Override
    public List<Hold> holdsNaming(String destination, String messageId) {
        return holds().naming(session, destination, messageId);
    }

    @Override
    public Set<String> lock(Shelf shelf, List<String> ids) {
        return on(shelf)
                .distinct(session, "_id", Filters.in("_id", ids), String.class)
                .into(new HashSet<>());
    }

    @Override
    public void moveToDead(Hold hold, String reason) {
        on(Shelf.DEAD)
                .insertOne(
                        session,
                        take(Shelf.PENDING, hold.messageId())
                                .append(
                                        "parkedAt",
                                        new BsonDateTime(connection.now().toEpochMilli()))
                                .append("reason", new BsonString(reason))
                                .append("errorClass", new BsonString(hold.errorClass()))
                                .append("attempts", new BsonInt32(hold.attempts())));
    }

    /** One at a time, since each may be large. */
    @Override
    public void moveToOutbox(List<String> ids) {
        ids.forEach(id -> append(List.of(MessageDocuments.toNewMessage(take(Shelf.DEAD, id)))));
    }

    @Override
    public void append(List<NewMessage> messages) {
        on(Shelf.PENDING)
                .insertMany(
                        session,
                        messages.stream().map(MessageDocuments::toDocument).toList());
    }

    private BsonDocument take(Shelf shelf, String id) {
        return requireNonNull(on(shelf).findOneAndDelete(session, Filters.eq(id)));
    }

    private MongoCollection<BsonDocument> on(Shelf shelf) {
        return connection.collection(shelf == Shelf.DEAD ? name + MongoOperationsStore.DEAD_SUFFIX : name);
    }

    private HoldCollection holds() {
        return new HoldCollection(connection.collection(name + HoldCollection.SUFFIX));
    }
}
