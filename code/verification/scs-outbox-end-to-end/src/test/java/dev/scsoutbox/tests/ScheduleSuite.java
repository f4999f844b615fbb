package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.MessageDetails;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.OutboxStatus;
import dev.scsoutbox.operations.ScheduledMessage;
import dev.scsoutbox.schedule.OutboxSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** Scheduled messages, on each store. */
abstract class ScheduleSuite extends OperationsSuite {

    private static final String BRISK = "scs-outbox.schedule.poll-interval=20ms";

    static Message<byte[]> later(String payload, Object time, String name) {
        return MessageBuilder.withPayload(payload.getBytes(UTF_8))
                .setHeader(OutboxMessage.DELIVER_AT_HEADER, time)
                .setHeader(OutboxMessage.NAME_HEADER, name)
                .build();
    }

    @Test
    void aMessageTakesItsPlaceWhenItIsDueAndCanBeCancelledUntilThen() {
        Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
        Instant soon;
        try (App writer = app().captureOnly().start()) {
            OutboxSchedule schedule = writer.bean(OutboxSchedule.class);
            writer.commit(
                    "out",
                    later("tomorrow", tomorrow, "kept"),
                    later("paid", tomorrow.minusSeconds(1), "order '1' é"),
                    later("past", " 2020-01-01t02:00:00+02:00 ", null),
                    "plain");
            writer.begin(() -> writer.send(
                            "out", later("rolled back", Instant.now().plusMillis(500), null)))
                    .close();
            writer.begin(() -> assertThat(schedule.cancel("kept")).isTrue()).close();
            OutboxOperations operations = writer.bean(OutboxOperations.class);
            ScheduledMessage first =
                    operations.scheduled(new ListRequest(topic, null, 1)).get(0);
            assertThat(operations.scheduled(new ListRequest(null, first.id(), 5)))
                    .singleElement()
                    .satisfies(next -> assertThat(next.dueAt()).isBetween(tomorrow, tomorrow.plusMillis(1)));
            assertThat(operations.message(first.id()).state()).isEqualTo(MessageDetails.State.SCHEDULED);
            writer.inTransaction(() -> {
                writer.send("out", later("never mind", tomorrow, "own"));
                assertThat(Stream.of("order '1' é", "own", "own", "KEPT").map(schedule::cancel))
                        .containsExactly(true, true, false, false);
            });
            soon = Instant.now().plusSeconds(3);
            writer.commit(
                    "out",
                    later("third", soon.plusMillis(1), null),
                    later("first", soon, "due"),
                    later("second", soon, null),
                    "not held up");
        }

        App app = app().start();
        app().start();
        awaitValues(topic, "past", "plain", "not held up", "first", "second", "third");
        assertThat(records(topic).subList(3, 6)).allSatisfy(record -> {
            assertThat(record.timestamp()).isGreaterThanOrEqualTo(soon.toEpochMilli());
            assertThat(record.headers().toString()).doesNotContain("deliver-at", "scs-outbox-name");
        });
        app.inTransaction(
                () -> assertThat(app.bean(OutboxSchedule.class).cancel("due")).isFalse());
        awaitPending(0);
        assertThat(app.bean(OutboxOperations.class).status())
                .extracting(OutboxStatus::scheduled, OutboxStatus::pending, OutboxStatus::overdueSeconds)
                .containsExactly(1L, 0L, 0.0);
    }

    /** They are too large to be moved by one statement. */
    @Test
    void largeMessagesThatFallDueTogetherKeepTheirOrder() {
        App writer = app().captureOnly().start();
        Instant soon = Instant.now().plusSeconds(1);
        writer.commitAll(
                "out",
                numbers(6).stream()
                        .map(number -> later(number + " ".repeat(900_000), soon, null))
                        .toList());

        app().start();

        awaitValues(topic, "0", "1", "2", "3", "4", "5");
    }

    @Test
    void anOpenCancelDelaysNoOtherMessage() {
        App app = app().with(BRISK).start();
        app.commit("out", "0");
        Instant soon = Instant.now().plusSeconds(2);
        app.commit("out", later("1", soon, "a"), later("spared", soon, "b"), later("2", soon, "c"));

        try (OpenTransaction ignored = app.begin(
                () -> assertThat(app.bean(OutboxSchedule.class).cancel("b")).isTrue())) {
            app.commit("out", later("3", soon, "b"));
            awaitValues(topic, "0", "1", "2", "3");
        }
        awaitValues(topic, "0", "1", "2", "3", "spared");
    }

    @Test
    void aCancelThatRacesTheDueTimeHasOneOutcomeAndReportsIt() {
        App app = app().with(BRISK).start();
        app().with(BRISK).start();
        app.commit("out", "start");
        Instant first = Instant.now().plusMillis(1500);
        IntFunction<Instant> dueAt = number -> first.plusMillis(25L * number);
        app.commitAll(
                "out",
                IntStream.range(0, 60)
                        .mapToObj(number -> later("" + number, dueAt.apply(number), "n" + number))
                        .toList());

        List<String> tooLate = new ArrayList<>(List.of("start"));
        for (int number = 0; number < 60; number++) {
            // From well before the due time to just after it.
            Instant moment = dueAt.apply(number).plusMillis(number == 0 ? -1000 : number % 12 - 9);
            await().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofNanos(200_000))
                    .until(() -> Instant.now().isAfter(moment));
            String name = "n" + number;
            if (!app.transactions()
                    .execute(status -> app.bean(OutboxSchedule.class).cancel(name))) {
                tooLate.add("" + number);
            }
        }

        await().until(() -> app.bean(OutboxOperations.class).status().scheduled() == 0);
        // A cancel that comes just too late can lock its message until it ends, and the next one may pass meanwhile.
        assertThat(drained(topic)).containsExactlyInAnyOrderElementsOf(tooLate).hasSizeBetween(2, 60);
    }

    @Test
    void messagesDueAtOneTimeKeepTheirOrderThoughItPassesBetweenTheirSends() {
        App writer = app().captureOnly().start();
        writer.commit("out", "0");
        Instant first = Instant.now().plusSeconds(1);
        Instant second = first.plusSeconds(1);
        writer.commit("out", later("1", first, null));
        await().until(() -> Instant.now().isAfter(first.plusMillis(5)));
        writer.commit("out", later("2", first, null));
        writer.inTransaction(() -> {
            writer.send("out", later("3", second, null));
            await().pollInSameThread().until(() -> Instant.now().isAfter(second.plusMillis(5)));
            writer.send("out", later("4", second, null));
        });

        app().start();
        awaitValues(topic, "0", "1", "2", "3", "4");
    }
}
