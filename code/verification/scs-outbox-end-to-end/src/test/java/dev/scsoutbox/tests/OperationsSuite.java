package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.operations.DeadLetter;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.MessageDetails;
import dev.scsoutbox.operations.OperationException;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.Replay;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@link OutboxOperations}, which each store implements. */
abstract class OperationsSuite extends SearchSuite {

    private static final String BY_KEY = "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY";
    private static final String ARCHIVE = "scs-outbox.publishing.archive.enabled=true";

    @Test
    void showsParksAndRequeuesEvenAnUnreadableMessage() {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        App writer = app().captureOnly().start();
        OutboxOperations operations = writer.bean(OutboxOperations.class);
        writer.commit("out", "keyless", keyed("a", "0"), keyed("b", "corrupt"), keyed("b", "1"));
        List<String> ids = store().ids();
        store().setHeaders(ids.get(2), "{");
        App relay = app().with(
                        BY_KEY,
                        "scs-outbox.publishing.retry.initial-delay=1h",
                        "scs-outbox.publishing.retry.max-delay=1h")
                .start();

        await().until(() -> operations.held(ListRequest.FIRST).size() == 2);
        assertThat(operations.held(ListRequest.FIRST))
                .extracting(HeldMessage::id, HeldMessage::reason, HeldMessage::attempts, HeldMessage::binding)
                .containsExactlyInAnyOrder(
                        tuple(ids.get(0), "refused", 1, "out"), tuple(ids.get(2), "unreadable", 1, "out"));
        HeldMessage first = operations.held(new ListRequest(topic, null, 1)).get(0);
        assertThat(operations.held(new ListRequest(null, first.id(), 5)))
                .hasSize(1)
                .doesNotContain(first);
        await().untilAsserted(() -> assertThat(operations.status().destinations())
                .singleElement()
                .satisfies(destination -> {
                    assertThat(List.of(destination.pending(), destination.heldGroups()))
                            .containsExactly(3L, 2L);
                    assertThat(destination.oldestAgeSeconds()).isBetween(0.001, 600.0);
                }));
        assertThatThrownBy(() -> operations.park(ids.get(3), "not held")).hasMessageContaining("Only a held message");

        operations.park(ids.get(2), "corrupt '; --");
        operations.retry(ids.get(0));
        await().until(() -> operations.held(ListRequest.FIRST).stream().anyMatch(held -> held.attempts() == 2));
        operations.park(ids.get(0), "no key");
        assertThat(drained(topic)).containsExactly("0", "1");
        assertThat(operations.deadLetters(new ListRequest(topic, null, 5)))
                .extracting(DeadLetter::id, DeadLetter::reason, DeadLetter::attempts)
                .containsExactlyInAnyOrder(tuple(ids.get(0), "no key", 2), tuple(ids.get(2), "corrupt '; --", 1));
        assertThat(operations.message(ids.get(0)))
                .extracting(MessageDetails::state, MessageDetails::headerNames)
                .containsExactly(MessageDetails.State.DEAD, List.of("contentType"));
        assertThat(operations.status().deadLetters()).isEqualTo(2);

        operations.deleteDeadLetter(ids.get(2));
        KAFKA.configureTopic(topic, "cleanup.policy", "delete");
        assertThat(relay.bean(OutboxOperations.class).requeueAll(topic)).isOne();
        await().until(() -> operations.retryAll(topic) >= 0 && store().pending() == 0);
        assertThat(header(records(topic).get(2), "scs-outbox-id")).isEqualTo(ids.get(0));
        assertThat(operations.status().deadLetters()).isZero();
    }

    @Test
    void operatorsWhoRaceEachOtherAndTheRelayKeepEachMessageInOnePlace() {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        App app = app().with("scs-outbox.publishing.retry.max-attempts=2").start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        app.commitAll("out", numbers(12));
        AtomicInteger requeued = new AtomicInteger();

        Stream.generate(() -> CompletableFuture.runAsync(
                        () -> await().until(() -> {
                            operations
                                    .held(ListRequest.FIRST)
                                    .forEach(held -> assertThat(
                                                    catchThrowable(() -> operations.park(held.id(), "racing")))
                                            .satisfiesAnyOf(
                                                    thrown -> assertThat(thrown).isNull(),
                                                    thrown ->
                                                            assertThat(thrown).isInstanceOf(OperationException.class)));
                            return requeued.addAndGet(operations.requeueAll(topic)) >= 30;
                        }),
                        task -> new Thread(task).start()))
                .limit(3)
                .toList()
                .forEach(CompletableFuture::join);

        awaitPending(0);
        List<String> dead = operations.deadLetters(ListRequest.FIRST).stream()
                .map(DeadLetter::id)
                .toList();
        assertThat(dead).hasSize(12);
        KAFKA.configureTopic(topic, "cleanup.policy", "delete");
        await().until(() -> operations.requeueAll(topic) == 0
                && store().pending() == 0
                && operations.status().deadLetters() == 0);
        assertThat(records(topic))
                .extracting(record -> header(record, "scs-outbox-id"))
                .containsExactlyInAnyOrderElementsOf(dead);
    }

    @Test
    void theAgeCountsMessagesBehindOneThatWasParked() {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        OutboxOperations operations = app().captureOnly().start().bean(OutboxOperations.class);
        try (App relay = app().with(BY_KEY).start()) {
            relay.commit("out", "keyless", "behind it");
            await().until(() -> store().holds() == 1);
        }
        operations.park(store().ids().get(0), "no key");
        await().until(() -> operations.status().destinations().get(0).oldestAgeSeconds() > 0);
    }

    @Test
    void aStoredPauseHoldsForEveryInstanceAndAcrossRestarts() {
        String other = newTopic();
        App writer = app().captureOnly().start();
        OutboxOperations operations = writer.bean(OutboxOperations.class);
        assertThat(List.of(operations.pause("*"), operations.pause(topic), operations.pause(topic)))
                .containsExactly(true, true, false);
        writer.commit("out", "0");
        assertThatThrownBy(() -> operations.resume(other)).hasMessageContaining("Resume *");
        assertThat(operations.resume("*")).isOne();

        App relay =
                app().with("scs-outbox.publishing.paused-destinations=fixed").start();
        writer.commit(other, "passes");
        awaitValues(other, "passes");
        assertThat(values(topic)).isEmpty();
        assertThat(operations.status().destinations())
                .anyMatch(destination -> destination.name().equals(topic) && destination.paused());
        assertThatThrownBy(() -> relay.bean(OutboxOperations.class).resume("fixed"))
                .hasMessageContaining("paused-destinations");

        operations.resume(topic);
        assertThat(drained(topic)).containsExactly("0");
    }

    @Test
    void replaysASpanOfTheArchiveInItsFirstOrder() {
        App app = app().with(ARCHIVE).start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        app.commit("out", "before");
        awaitPending(0);
        app.commitAll("out", numbers(600));
        awaitPending(0);
        List<String> ids = records(topic).stream()
                .map(record -> header(record, "scs-outbox-id"))
                .toList();
        assertThat(operations.message(ids.get(1)).state()).isEqualTo(MessageDetails.State.ARCHIVED);
        Instant from = operations.message(ids.get(1)).capturedAt();
        Instant to = from.plusSeconds(3600);

        assertThat(operations.replay(new Replay(topic, Instant.EPOCH, from, false, null, true)))
                .isEqualTo(new Replay.Result(1, 0, 0, null));
        operations.pause(topic);
        app.refresh("scs-outbox.publishing.paused", "true");
        assertThat(operations.replay(new Replay(topic, from, to, false, null, false)))
                .isEqualTo(new Replay.Result(600, 600, 0, null));
        assertThat(operations
                        .replay(new Replay(topic, from, to, false, null, false))
                        .replayed())
                .as("pending already")
                .isZero();
        assertThat(operations
                        .replay(new Replay(topic, Instant.EPOCH, from, true, null, false))
                        .replayed())
                .isOne();
        operations.resume(topic);
        app.refresh("scs-outbox.publishing.paused", "false");

        assertThat(drained(topic).subList(601, 1201)).isEqualTo(numbers(600));
        List<String> again = records(topic).stream()
                .skip(601)
                .map(record -> header(record, "scs-outbox-id"))
                .toList();
        assertThat(again)
                .startsWith(ids.subList(1, 601).toArray(String[]::new))
                .hasSize(601)
                .doesNotContain(ids.get(0));
    }

    @Test
    void retentionDeletesOnlyWhatIsOldEnough() {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        App app = app().with(
                        ARCHIVE,
                        "scs-outbox.publishing.retry.max-attempts=1",
                        "scs-outbox.publishing.archive.retention=1s",
                        "scs-outbox.dead-letters.retention=1 H")
                .start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        app.commit("out", "keyless");
        app.commitAll(
                "out",
                numbers(1100).stream().map(number -> keyed(number, number)).toList());
        assertThat(drained(topic)).hasSize(1100);

        await().until(() -> store().archive().isEmpty());
        assertThat(operations.deadLetters(ListRequest.FIRST))
                .singleElement()
                .satisfies(dead -> assertThat(dead.reason()).contains("max-attempts"));
        app.close();
        OutboxOperations later =
                app().with("scs-outbox.dead-letters.retention=PT1S").start().bean(OutboxOperations.class);
        await().until(() -> later.status().deadLetters() == 0);
    }

    @Test
    void aMoveThatFailsHalfwayLeavesTheMessageWhereItWas() {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        App app = app().start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        app.commit("out", "keyless");
        String id = await().until(() -> operations.held(ListRequest.FIRST), held -> !held.isEmpty())
                .get(0)
                .id();

        store().whileMovesFail(
                        id,
                        "SCS_OUTBOX",
                        () -> assertThatThrownBy(() -> operations.park(id, "r"))
                                .isNotInstanceOf(OperationException.class));
        assertThat(List.of(store().pending(), operations.status().deadLetters()))
                .containsExactly(1L, 0L);
        operations.park(id, "r");
        store().whileMovesFail(
                        id,
                        "SCS_OUTBOX_DEAD",
                        () -> assertThatThrownBy(() -> operations.requeue(id))
                                .isNotInstanceOf(OperationException.class));
        assertThat(List.of(store().pending(), operations.status().deadLetters()))
                .containsExactly(0L, 1L);
    }

    @Test
    void aHoldIsFoundWhileTheRelayRewritesIt() {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        App app = app().start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        app.commit("out", "keyless");
        await().until(() -> store().holds() == 1);

        await().pollInterval(Duration.ofNanos(1)).until(() -> {
            assertThat(operations.retryAll(topic)).isOne();
            return operations.held(ListRequest.FIRST).get(0).attempts() > 40;
        });
    }
}
