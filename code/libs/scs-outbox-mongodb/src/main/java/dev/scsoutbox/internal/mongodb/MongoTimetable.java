package dev.scsoutbox.internal.mongodb;

import com.mongodb.MongoException;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoIterable;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.internal.store.Appointment;
import dev.scsoutbox.internal.store.Captured;
import dev.scsoutbox.internal.store.Timetable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.support.DataAccessUtils;

/** Scheduled messages in MongoDB. Each is the outbox's document with two more fields. */
record MongoTimetable(
        DocumentInserter inserter,
        MongoDatabases databases,
        MongoCollection<BsonDocument> asTheApplication,
        MongoCollection<BsonDocument> collection,
        DueDocuments due)
        implements Timetable {

    static final String DUE_AT = "dueAt";
    static final Bson BY_DUE_TIME = Sorts.ascending(DUE_AT, MessageCollection.POSITION);

    private static final String SUFFIX = "_LATER";
    private static final String NAME = "name";

    static Timetable open(MongoDatabases databases, String outbox) {
        String name = outbox + SUFFIX;
        databases.prepare(name, List.of(DUE_AT, MessageCollection.POSITION));
        databases.prepare(name, List.of(MessageCollection.DESTINATION, DUE_AT, MessageCollection.POSITION));
        databases.prepare(name, List.of(NAME));
        return new MongoTimetable(
                new DocumentInserter(databases.application(), databases.callers(), name),
                databases,
                databases.application().collection(name),
                databases.collection(name),
                new DueDocuments(databases.relay(), databases.collection(name), outbox));
    }

    @Override
    public boolean hasPassed(Instant time) {
        return !time.isAfter(databases.application().now())
                && databases
                                .callers()
                                .session()
                                .map(asTheApplication::find)
                                .orElseGet(asTheApplication::find)
                                .filter(Filters.eq(DUE_AT, time))
                                .projection(Projections.include(DUE_AT))
                                .first()
                        == null;
    }

    @Override
    public void save(List<Captured> messages) {
        inserter.inCurrentTransaction(
                messages.stream().map(MongoTimetable::toDocument).toList());
    }

    @Override
    public void saveAndCommit(Captured message) {
        inserter.inOwnTransaction(List.of(toDocument(message)));
    }

    /**
     * Deletes only messages that are not yet due by the server's clock. A due message may be in the middle of its move,
     * and a write to it would abort the caller's transaction.
     */
    @Override
    public int cancel(String name) {
        Bson notDue = Filters.expr(new Document("$gt", List.of("$" + DUE_AT, "$$NOW")));
        try {
            return (int) asTheApplication
                    .deleteMany(databases.callers().requireSession(), Filters.and(Filters.eq(NAME, name), notDue))
                    .getDeletedCount();
        } catch (MongoException e) {
            throw ErrorText.discreet(
                    DataAccessUtils.translateIfNecessary(e, inserter.factory().getExceptionTranslator()));
        }
    }

    @Override
    public Optional<Timetable.Next> next() {
        return Optional.ofNullable(collection
                        .find()
                        .sort(BY_DUE_TIME)
                        .projection(
                                Projections.fields(Projections.include(DUE_AT), Projections.computed("now", "$$NOW")))
                        .first())
                .map(first ->
                        new Timetable.Next(MessageDocuments.time(first, DUE_AT), MessageDocuments.time(first, "now")));
    }

    @Override
    public Set<String> moveDue(Instant by) {
        return due.move(by);
    }

    @Override
    public long count(int exactUpTo) {
        return MongoCollections.count(collection, exactUpTo);
    }

    @Override
    public Optional<Timetable.Entry> find(String id) {
        return Optional.ofNullable(entries(collection.find(Filters.eq(id))).first());
    }

    @Override
    public List<Timetable.Entry> list(@Nullable String destination, @Nullable String afterId, int limit) {
        BsonDocument last = afterId != null
                ? collection
                        .find(Filters.eq(afterId))
                        .projection(Projections.include(DUE_AT, MessageCollection.POSITION))
                        .first()
                : null;
        Bson after = last == null
                ? Filters.empty()
                : Filters.and(
                        Filters.gte(DUE_AT, last.get(DUE_AT)),
                        Filters.or(
                                Filters.gt(DUE_AT, last.get(DUE_AT)),
                                Filters.gt(MessageCollection.POSITION, last.get(MessageCollection.POSITION))));
        return entries(collection
                        .find(Filters.and(
                                after,
                                destination != null
                                        ? Filters.eq(MessageCollection.DESTINATION, destination)
                                        : Filters.empty()))
                        .sort(BY_DUE_TIME)
                        .limit(limit))
                .into(new ArrayList<>());
    }

    @Override
    public void scan(String destination, Consumer<Timetable.Entry> reader) {
        entries(collection.find(Filters.eq(MessageCollection.DESTINATION, destination)))
                .forEach(reader);
    }

    @Override
    public List<Captured> read(boolean asTheCaller) {
        return databases
                .callers()
                .session()
                .filter(session -> asTheCaller)
                .map(asTheApplication::find)
                .orElseGet(collection::find)
                .sort(BY_DUE_TIME)
                .map(document -> new Captured(
                        MessageDocuments.toNewMessage(document),
                        new Appointment(
                                MessageDocuments.time(document, DUE_AT),
                                document.get(NAME) instanceof BsonString name ? name.getValue() : null)))
                .into(new ArrayList<>());
    }

    private static MongoIterable<Timetable.Entry> entries(FindIterable<BsonDocument> found) {
        return found.projection(Projections.fields(MessageDocuments.SUMMARY, Projections.include(DUE_AT)))
                .map(document -> new Timetable.Entry(
                        MessageDocuments.toSummary(document), MessageDocuments.time(document, DUE_AT)));
    }

    private static BsonDocument toDocument(Captured sent) {
        String name = sent.name();
        return MessageDocuments.toDocument(sent.message())
                .append(DUE_AT, new BsonDateTime(sent.dueAt().toEpochMilli()))
                .append(NAME, name != null ? new BsonString(name) : BsonNull.VALUE);
    }
}
