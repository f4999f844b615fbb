package dev.scsoutbox.internal.mongodb;

import static dev.scsoutbox.internal.mongodb.MessageCollection.DESTINATION;
import static dev.scsoutbox.internal.mongodb.MessageCollection.HELD_IN;
import static dev.scsoutbox.internal.mongodb.MessageCollection.POSITION;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Accumulators;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import dev.scsoutbox.internal.store.Chunks;
import dev.scsoutbox.internal.store.OperationsStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;

/** Reads how many messages each destination has and how old they are, with two commands for many destinations. */
record QueueTotals(MongoCollection<BsonDocument> outbox) {

    /** MongoDB allows 1,000 stages in a pipeline. */
    private static final int DESTINATIONS_AT_A_TIME = 50;

    private static final String COUNT = "count";

    Map<String, OperationsStore.PendingCount> read(List<String> destinations, int countUpTo) {
        Map<String, OperationsStore.PendingCount> queues = new HashMap<>();
        for (List<String> some : Chunks.of(destinations, DESTINATIONS_AT_A_TIME)) {
            Map<String, Long> counts = new HashMap<>();
            List<Bson> firsts = new ArrayList<>();
            outbox.aggregate(union(some.stream()
                            .flatMap(each -> Stream.of(count(each, countUpTo), first(each)))
                            .toList()))
                    .allowDiskUse(true)
                    .batchSize(2 * some.size() + 1)
                    .forEach(found -> {
                        if (found.containsKey(COUNT)) {
                            counts.put(
                                    found.getString("_id").getValue(),
                                    found.getNumber(COUNT).longValue());
                        } else {
                            firsts.add(Filters.and(
                                    Filters.eq(DESTINATION, found.get(DESTINATION)),
                                    Filters.eq(HELD_IN, found.get("_id")),
                                    Filters.eq(POSITION, found.get(POSITION))));
                        }
                    });
            Map<String, Instant> times = timesOf(firsts);
            some.forEach(each ->
                    queues.put(each, new OperationsStore.PendingCount(counts.getOrDefault(each, 0L), times.get(each))));
        }
        return queues;
    }

    private List<Bson> union(List<List<Bson>> pipelines) {
        String name = outbox.getNamespace().getCollectionName();
        return Stream.concat(
                        pipelines.get(0).stream(),
                        pipelines.stream().skip(1).map(each -> Aggregates.unionWith(name, each)))
                .toList();
    }

    private static List<Bson> count(String destination, int upTo) {
        return List.of(
                Aggregates.match(Filters.eq(DESTINATION, destination)),
                Aggregates.limit(upTo),
                Aggregates.group("$" + DESTINATION, Accumulators.sum(COUNT, 1)));
    }

    /** The oldest is the first message of the queue or of a held group. The index gives each one's first without a scan. */
    private static List<Bson> first(String destination) {
        return List.of(
                Aggregates.match(Filters.eq(DESTINATION, destination)),
                Aggregates.sort(Sorts.ascending(DESTINATION, HELD_IN, POSITION)),
                Aggregates.group(
                        "$" + HELD_IN,
                        Accumulators.first(POSITION, "$" + POSITION),
                        Accumulators.first(DESTINATION, "$" + DESTINATION)),
                Aggregates.sort(Sorts.ascending(POSITION)),
                Aggregates.limit(1));
    }

    private Map<String, Instant> timesOf(List<Bson> firsts) {
        Map<String, Instant> times = new HashMap<>();
        if (!firsts.isEmpty()) {
            outbox.aggregate(union(firsts.stream()
                            .map(first -> List.of(
                                    Aggregates.match(first),
                                    Aggregates.limit(1),
                                    Aggregates.project(
                                            Projections.include(DESTINATION, POSITION, MessageCollection.CAPTURED_AT))))
                            .toList()))
                    .forEach(first ->
                            times.put(first.getString(DESTINATION).getValue(), MessageDocuments.storedAt(first)));
        }
        return times;
    }
}
