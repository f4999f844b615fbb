package dev.scsoutbox.internal.mongodb;

import com.mongodb.MongoException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.internal.store.Timetable;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.springframework.util.unit.DataSize;

/**
 * Moves scheduled messages to the outbox, as {@link Timetable#moveDue} describes. MongoDB can't skip a document that
 * another open transaction has deleted: it aborts the move without naming the document. So a batch that conflicts is
 * halved until that document is found, and it is then left out.
 */
record DueDocuments(Connection connection, MongoCollection<BsonDocument> scheduled, String outbox) {

    private static final int MAX_DOCUMENTS = 1000;
    private static final long MAX_BYTES = DataSize.ofMegabytes(4).toBytes();
    private static final int WRITE_CONFLICT = 112;

    /**
     * The document in the shared state that each move writes first, so that only one instance moves messages at a time.
     */
    private static final Bson TURN = Filters.eq("mover/mover");

    /** After a conflict this moves all that is due, since the next call would have to find the same document again. */
    Set<String> move(Instant by) {
        Set<String> destinations = new HashSet<>();
        List<String> cancelled = new ArrayList<>();
        int limit = MAX_DOCUMENTS;
        for (List<String> ids = first(by, cancelled, limit); !ids.isEmpty(); ids = first(by, cancelled, limit)) {
            Optional<Set<String>> moved = attempt(ids);
            if (moved.isPresent()) {
                destinations.addAll(moved.get());
                if (moved.get().isEmpty() || (cancelled.isEmpty() && limit == MAX_DOCUMENTS)) {
                    break;
                }
                // The conflict may be over, so the batches grow again.
                limit = Math.min(2 * limit, MAX_DOCUMENTS);
            } else if (ids.size() == 1) {
                cancelled.addAll(ids);
                limit = MAX_DOCUMENTS;
            } else {
                limit = ids.size() / 2;
            }
        }
        return destinations;
    }

    private List<String> first(Instant by, List<String> cancelled, int limit) {
        List<String> ids = new ArrayList<>();
        long bytes = 0;
        for (BsonDocument due : scheduled
                .find(Filters.and(Filters.lte(MongoTimetable.DUE_AT, by), Filters.nin("_id", cancelled)))
                .sort(MongoTimetable.BY_DUE_TIME)
                .projection(Projections.include(MessageCollection.SIZE))
                .limit(limit)
                .into(new ArrayList<>())) {
            if (bytes < MAX_BYTES) {
                ids.add(due.getString("_id").getValue());
                bytes += due.getNumber(MessageCollection.SIZE).longValue();
            }
        }
        return ids;
    }

    /**
     * Tries to move these messages, and returns their destinations. The result is an empty {@code Optional} if one of
     * the documents conflicts, and an empty set if another instance is moving messages.
     */
    private Optional<Set<String>> attempt(List<String> ids) {
        AtomicBoolean hasTurn = new AtomicBoolean();
        try {
            return Optional.of(connection.inOneAttempt(session -> {
                connection
                        .collection(outbox + StateCollection.SUFFIX)
                        .updateOne(session, TURN, Updates.inc("uses", 1L), new UpdateOptions().upsert(true));
                hasTurn.set(true);
                List<NewMessage> messages = scheduled
                        .find(session, Filters.in("_id", ids))
                        .sort(MongoTimetable.BY_DUE_TIME)
                        .map(MessageDocuments::toNewMessage)
                        .into(new ArrayList<>());
                if (!messages.isEmpty()) {
                    scheduled.deleteMany(session, Filters.in("_id", ids));
                    new MongoMoves(connection, outbox, session).append(messages);
                }
                return messages.stream().map(NewMessage::destination).collect(Collectors.toSet());
            }));
        } catch (MongoException e) {
            if (e.getCode() != WRITE_CONFLICT) {
                throw e;
            }
            return hasTurn.get() ? Optional.empty() : Optional.of(Set.of());
        }
    }
}
