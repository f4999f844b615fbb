package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.store.Shelf;
import dev.scsoutbox.operations.Erasure;
import dev.scsoutbox.operations.KeyHistory;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.MessageDetails;
import dev.scsoutbox.operations.MessageKey;
import dev.scsoutbox.operations.OutboxOperations;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.support.MessageBuilder;

/** Finding and erasing by key, on each store. */
abstract class SearchSuite extends ArchiveSuite {

    @Test
    void findsAKeysMessagesInEveryStateAndErasesOnlyThose() {
        KAFKA.createTopic(topic, 3, Map.of("max.message.bytes", "2000"));
        String unarchived = newTopic();
        String other = newTopic();
        App app = app().with(
                        "scs-outbox.publishing.archive.enabled=true",
                        "scs-outbox.publishing.archive.excluded-destinations= " + unarchived.toUpperCase(Locale.ROOT),
                        "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY")
                .start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        String key = "order '4711' é";
        String large = " ".repeat(3000);
        Stream.of(unarchived, other).forEach(name -> app.commit(name, keyed(key, "elsewhere")));
        app.commit("out", keyed("neighbour", "0"), keyed(key, "published"), keyed(key, "dead" + large));
        operations.park(
                await().until(() -> operations.held(ListRequest.FIRST), held -> !held.isEmpty())
                        .get(0)
                        .id(),
                "too large");
        awaitPending(0);
        app.commit("out", keyed(key, "held" + large), keyed(key, "behind it"));
        // Until its next review, the hold of the parked message may be what sets them aside.
        await().until(() ->
                store().setAside() == 2 && !operations.held(ListRequest.FIRST).isEmpty());
        List<String> pending = store().ids();

        List<MessageDetails> found = operations.find(MessageKey.of(topic, key)).messages();
        assertThat(found)
                .extracting(MessageDetails::state)
                .containsExactly(
                        MessageDetails.State.PENDING,
                        MessageDetails.State.PENDING,
                        MessageDetails.State.DEAD,
                        MessageDetails.State.ARCHIVED);
        assertThat(found.get(1).id()).isEqualTo(pending.get(1));
        assertThat(found.get(1).waiting().behind().id()).isEqualTo(pending.get(0));
        assertThat(found.get(1).waiting().behind().advice().cure()).contains("max.message.bytes");
        assertThat(found.get(2).deadLetter().reason()).isEqualTo("too large");
        assertThat(records(topic))
                .filteredOn(record -> value(record).equals("published"))
                .singleElement()
                .satisfies(record -> assertThat(found.get(3).published())
                        .extracting(MessageDetails.Published::partition, MessageDetails.Published::offset)
                        .containsExactly(record.partition(), record.offset()));
        assertThat(operations.find(MessageKey.of(unarchived, key)).messages()).isEmpty();

        assertThat(operations.erase(MessageKey.of(topic, key), true)).isEqualTo(new Erasure(1, 1, 2));
        assertThat(operations.erase(MessageKey.of(topic, key), false)).isEqualTo(new Erasure(1, 1, 2));
        assertThat(operations.erase(MessageKey.of(topic, key), true)).isEqualTo(new Erasure(0, 0, 2));
        assertThat(store().archive()).hasSize(2);
    }

    @Test
    void findsAKeyAtTheEndOfALongBacklog() {
        App app = app().captureOnly().start();
        app.commitAll(
                "out",
                numbers(2100).stream()
                        .map(number -> keyed(number.equals("2099") ? "last" : "many", number))
                        .toList());
        OutboxOperations operations = app.bean(OutboxOperations.class);

        assertThat(operations.find(MessageKey.of(topic, "last")).messages())
                .extracting(MessageDetails::id)
                .containsExactly(store().ids().get(2099));
        assertThat(operations.find(MessageKey.of(topic, "many")))
                .extracting(history -> history.messages().size(), KeyHistory::more, KeyHistory::archiveEnabled)
                .containsExactly(100, true, false);
    }

    @Test
    void aSearchEndsAlthoughMessagesKeepComing() {
        App app = app().captureOnly().start();
        Outbox outbox = app.bean(Outboxes.class).current();
        AtomicInteger sent = new AtomicInteger();
        Runnable send = () -> {
            assertThat(sent.incrementAndGet()).isLessThan(20);
            app.commit("out", "now", ScheduleSuite.later("later", Instant.now().plusSeconds(3600), null));
        };
        send.run();

        outbox.operations().scan(Shelf.PENDING, topic, message -> send.run());
        outbox.timetable().orElseThrow().scan(topic, message -> send.run());

        assertThat(sent)
                .as("the first, one for it, and one for each of two that were scheduled")
                .hasValue(4);
    }

    @Test
    void findsAKeyObjectByItsBytesAndANumberByItsText() {
        App app = app().with(
                        "scs-outbox.publishing.archive.enabled=true",
                        "spring.cloud.stream.kafka.binder.producer-properties.key.serializer="
                                + Prefixing.class.getName())
                .start();
        Stream.of(URI.create("customer:7"), 7L)
                .forEach(key -> app.commit(
                        "out",
                        MessageBuilder.withPayload("any")
                                .setHeader(KafkaHeaders.KEY, key)
                                .build()));
        awaitPending(0);

        OutboxOperations operations = app.bean(OutboxOperations.class);
        assertThat(Stream.of(new MessageKey(topic, records(topic).get(0).key()), MessageKey.of(topic, "7")))
                .allSatisfy(key -> assertThat(operations.erase(key, false)).isEqualTo(new Erasure(1, 0, 0)));
    }

    /** A serializer whose bytes are neither a key's text nor its fields. */
    public static class Prefixing implements Serializer<Object> {
        @Override
        public byte[] serialize(String topic, Object key) {
            return ("#" + key).getBytes(UTF_8);
        }
    }
}
