package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store.OriginalRow;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.springframework.messaging.Message;

/** The guarantees that depend on the store, from a send to the broker. Each store has a subclass. */
abstract class DeliverySuite extends ScheduleSuite {

    private static final String BY_KEY = "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY";

    @Test
    void publishesIfAndOnlyIfTheTransactionCommits() {
        App app = appWithDefaults().start();
        app.begin(() -> app.send(topic, "rolled back")).close();
        app.commit(topic, "committed");

        assertThat(drained(topic)).containsExactly("committed");
        ConsumerRecord<byte[], byte[]> record = records(topic).get(0);
        assertThat(header(record, "scs-outbox-destination")).isEqualTo(topic);
        assertThat(header(record, "scs-outbox-id")).hasSize(36);
    }

    @Test
    void takesOverTheOriginalsPendingRowsInTheOrderOfTheirCapture() {
        store().createAsOriginal();
        Instant start = Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);
        List<OriginalRow> rows = IntStream.range(0, 30)
                .mapToObj(number -> OriginalRow.of(topic, topic, start.plusSeconds(number), "" + number))
                .toList();
        List<OriginalRow> shuffled = new ArrayList<>(rows);
        Collections.shuffle(shuffled, new Random(7));
        shuffled.forEach(store()::insertAsOriginal);
        List<Instant> captured = new CopyOnWriteArrayList<>();

        App app = appWithDefaults()
                .bean(
                        "times",
                        OutboxMessagePublisherInterceptor.class,
                        message -> captured.add(message.getCapturedAt()))
                .start();
        app.commit(topic, "30" + " ".repeat(100_000));
        awaitPending(0);
        // An instance of the original that is still running during a rolling deploy.
        store().insertAsOriginal(OriginalRow.of(topic, topic, Instant.now(), "31"));

        assertThat(drained(topic)).isEqualTo(numbers(32));
        assertThat(header(records(topic).get(0), "scs-outbox-id"))
                .isEqualTo(rows.get(0).id());
        assertThat(header(records(topic).get(0), "contentType")).isEqualTo("application/json");
        assertThat(captured.get(0)).isEqualTo(start);
    }

    @Test
    void keepsTheOrderOfThreeThousandMessagesOfOneTransaction() {
        app().captureOnly().start().commitAll("out", numbers(3000));
        if (store() instanceof SqlStore sql) {
            sql.jdbc().update("UPDATE SCS_OUTBOX SET CAPTURED_AT = ?", Timestamp.from(Instant.now()));
        } else if (store() instanceof MongoStore mongo) {
            mongo.outbox().updateMany(Filters.empty(), Updates.set("capturedAt", Instant.now()));
        }
        List<String> ids = store().ids();
        app().start();

        assertThat(drained(topic)).isEqualTo(numbers(3000));
        assertThat(records(topic))
                .extracting(record -> header(record, "scs-outbox-id"))
                .isEqualTo(ids);
    }

    @Test
    void publishesSlowTransactionsThatCommitInTheMiddleOfADrain() {
        App writer = app().captureOnly().start();
        List<OpenTransaction> slow = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            String name = "slow" + i;
            slow.add(closing(writer.begin(() -> writer.send("out", name))));
            writer.commitAll("out", numbers(2000).subList(400 * i, 400 * i + 400));
        }
        // The first commits behind the relay, the others inside pages that are listed or in flight.
        Iterator<OpenTransaction> next = slow.iterator();
        AtomicInteger published = new AtomicInteger();
        OutboxMessagePublisherInterceptor committer = message -> {
            if (published.incrementAndGet() % 250 == 1 && next.hasNext()) {
                next.next().commit();
                writer.commit("out", "after" + published.get() / 250);
            }
        };
        app().with("scs-outbox.publishing.batch-size=150")
                .bean("committer", OutboxMessagePublisherInterceptor.class, committer)
                .start();

        await().until(() -> published.get() == 2010);
        List<String> values = drained(topic);
        assertThat(values).hasSize(2010).containsSubsequence(numbers(2000));
        for (int i = 0; i < 5; i++) {
            assertThat(values).containsSubsequence("slow" + i, "after" + i);
        }
    }

    @Test
    void twoLiveInstancesKeepTheOrderAndRepeatNothing() {
        Set<Integer> publishers = ConcurrentHashMap.newKeySet();
        List<App> apps = IntStream.range(0, 2)
                .mapToObj(number -> app().with(
                                "scs-outbox.publishing.after-commit=true",
                                "scs-outbox.publishing.scheduler.lock-at-most-for=1s")
                        .bean("witness", OutboxMessagePublisherInterceptor.class, message -> publishers.add(number))
                        .start())
                .toList();
        AtomicInteger sent = new AtomicInteger();
        Runnable sendSome =
                () -> IntStream.range(0, 50).forEach(i -> apps.get(i % 2).commit("out", "" + sent.getAndIncrement()));
        await().until(() -> {
            sendSome.run();
            return sent.get() >= 400 && !publishers.isEmpty();
        });
        // The one that has published leaves in mid-traffic, so the other has to take over.
        int leaving = publishers.iterator().next();
        apps.get(1 - leaving).commitAll("out", numbers(sent.get() + 1000).subList(sent.get(), sent.get() + 1000));
        apps.get(leaving).close();
        apps.get(1 - leaving).commit("out", "" + (sent.get() + 1000));

        assertThat(drained(topic)).isEqualTo(numbers(sent.get() + 1001));
        assertThat(publishers).hasSize(2);
    }

    @Test
    void aRefusedRecordHoldsOnlyItsKeyUntilTheTopicIsMended() {
        KAFKA.createTopic(topic, 1, Map.of("max.message.bytes", "300000"));
        App app = app().with(BY_KEY, "scs-outbox.publishing.batch-size=20").start();
        List<Message<byte[]>> messages = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            messages.add(keyed("a", "a" + i + (i == 13 ? " ".repeat(400_000) : "")));
            messages.add(keyed("b", "b" + i));
        }
        app.commitAll("out", messages);
        awaitPending(87);
        app.commit("out", keyed("a", "a100"), keyed("b", "b100"));
        awaitPending(88);
        assertThat(firstDeliveries("a")).isEqualTo(numbers(13));
        assertThat(firstDeliveries("b")).isEqualTo(numbers(101));

        KAFKA.configureTopic(topic, "max.message.bytes", "1000000");
        awaitPending(0);
        assertThat(firstDeliveries("a")).isEqualTo(numbers(101));
        await().until(() -> store().holds() == 0);
    }

    @Test
    void aCorruptRowHoldsOnlyItsDestinationUntilItIsRepairedOrDeleted() {
        String other = newTopic();
        App writer = app().captureOnly().start();
        writer.commit("out", keyed("a", "0"), keyed("b", "1"), keyed("c", "2"), keyed("d", "lost"), keyed("e", "3"));
        writer.commit(other, "elsewhere");
        List<String> ids = store().ids();
        String headers = store().headers(ids.get(1));
        store().setHeaders(ids.get(1), "{not json");
        store().setHeaders(ids.get(3), "[]");

        app().with(BY_KEY).start();
        awaitValues(other, "elsewhere");
        await().until(() -> store().holds() == 1);
        awaitPending(4);
        assertThat(values(topic)).containsExactly("0");

        store().setHeaders(ids.get(1), headers);
        awaitValues(topic, "0", "1", "2");
        store().delete(ids.get(3));
        assertThat(drained(topic)).isEqualTo(numbers(4));
    }

    @Test
    void locksAgainAfterTheLocksRowWasDeleted() {
        App app = app().start();
        app.commit("out", "0");
        awaitPending(0);
        store().deleteLock();
        app.commit("out", "1");

        assertThat(drained(topic)).isEqualTo(numbers(2));
    }

    private List<String> firstDeliveries(String key) {
        return values(topic).stream()
                .distinct()
                .filter(value -> value.startsWith(key))
                .map(value -> value.substring(1))
                .toList();
    }
}
