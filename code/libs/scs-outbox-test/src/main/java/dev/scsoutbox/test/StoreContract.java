package dev.scsoutbox.test;

import static dev.scsoutbox.store.Hold.NO_GROUP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.store.ClaimLostException;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * What every {@link OutboxMessageRepository} must do. A subclass only supplies the store and its transaction manager. The
 * store need not be empty, but no relay may run on it.
 */
public abstract class StoreContract {

    private final String destination = "d-" + UUID.randomUUID();

    protected abstract OutboxMessageRepository repository();

    protected abstract PlatformTransactionManager transactionManager();

    @Test
    void returnsWhatWasSaved() {
        byte[] payload = new byte[300_000];
        new Random(1).nextBytes(payload);
        String headers = "{\"a\":\"" + "x".repeat(100_000) + "\"}";
        NewMessage message = new NewMessage(UUID.randomUUID().toString(), "é'; --😀", destination, headers, payload);
        inTransaction(() -> repository().save(message));

        assertThat(repository().list(destination, NO_GROUP, 10).sizes()).containsExactly(headers.length() + 300_000L);
        StoredMessage stored =
                repository().load(select(NO_GROUP, positions(NO_GROUP))).get(0);
        assertThat(stored)
                .usingRecursiveComparison()
                .ignoringFields("position", "capturedAt")
                .isEqualTo(message);
        assertThat(stored.capturedAt())
                .isBetween(Instant.now().minusSeconds(600), Instant.now().plusSeconds(600));
    }

    @Test
    void savesOnlyWithItsTransaction() {
        new OpenTransaction(transactionManager(), () -> repository().save(message("rolled back"))).close();
        assertThatThrownBy(() -> repository().save(message("none")))
                .isInstanceOf(IllegalTransactionStateException.class);
        new OpenTransaction(transactionManager(), () -> repository().saveAndCommit(message("own"))).close();

        assertThat(payloads(NO_GROUP)).containsExactly("own");
    }

    @Test
    void listsFromTheHeadInTheOrderOfInsertion() {
        save(numbers(1200));

        assertThat(payloads(NO_GROUP)).isEqualTo(numbers(1200));
        assertThat(repository().list(destination, NO_GROUP, 7).positions())
                .isEqualTo(Arrays.copyOf(positions(NO_GROUP), 7));
    }

    @Test
    void countsExactlyUpToALimit() {
        long before = repository().count(1_000_000);
        save(numbers(7));
        try (OpenTransaction ignored =
                new OpenTransaction(transactionManager(), () -> repository().save(message("open")))) {
            assertThat(repository().count(1_000_000)).isEqualTo(before + 7);
            assertThat(repository().count(3)).isGreaterThan(3);
        }
    }

    @Test
    void neverReusesAPosition() {
        save(List.of("a"));
        long first = positions(NO_GROUP)[0];
        repository().delete(select(NO_GROUP, first));
        save(List.of("b"));

        assertThat(positions(NO_GROUP)[0]).isGreaterThan(first);
    }

    @Test
    void tellsDestinationsApartByCase() {
        save(List.of("lower"));
        String upper = destination.toUpperCase(Locale.ROOT);
        repository().saveAndCommit(new NewMessage(UUID.randomUUID().toString(), "b", upper, "{}", new byte[0]));

        assertThat(repository().backlog().pending()).contains(destination, upper);
        assertThat(payloads(NO_GROUP)).containsExactly("lower");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 70, 2100})
    void loadsAndDeletesExactlyAScatteredSelection(int stride) {
        save(numbers(2200));
        long[] all = positions(NO_GROUP);
        for (IntPredicate chosen : List.<IntPredicate>of(index -> index % stride == 0, index -> index % stride > 1)) {
            long[] some = IntStream.range(0, all.length)
                    .filter(chosen)
                    .mapToLong(index -> all[index])
                    .toArray();
            if (some.length > 0) {
                assertThat(repository().load(select(NO_GROUP, some)).stream()
                                .mapToLong(StoredMessage::position)
                                .toArray())
                        .isEqualTo(some);
                repository().delete(select(NO_GROUP, some));
            }
        }
        assertThat(payloads(NO_GROUP))
                .isEqualTo(numbers(2200).stream()
                        .filter(number -> Integer.parseInt(number) % stride == 1)
                        .toList());
    }

    @Test
    void leavesALateCommitAlone() {
        save(List.of("a"));
        try (OpenTransaction late =
                new OpenTransaction(transactionManager(), () -> repository().save(message("late")))) {
            save(List.of("b"));
            Selection listed = select(NO_GROUP, positions(NO_GROUP));
            late.commit();

            assertThat(repository().load(listed))
                    .extracting(StoreContract::text)
                    .containsExactly("a", "b");
            repository().delete(listed);
        }
        assertThat(payloads(NO_GROUP)).containsExactly("late");
    }

    /** A statement that waited for the open transactions would never return. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 1500})
    @Timeout(value = 45, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void neverWaitsForABusinessTransaction(int count) {
        try (OpenTransaction before =
                new OpenTransaction(transactionManager(), () -> repository().save(message("before")))) {
            save(numbers(count));
            try (OpenTransaction after =
                    new OpenTransaction(transactionManager(), () -> repository().save(message("after")))) {
                long[] positions = positions(NO_GROUP);
                assertThat(positions).hasSize(count);
                repository().hold(null, List.of(hold(5, 0)), Map.of(5L, select(NO_GROUP, positions)));
                repository().endHold(null, destination, 5);
                repository().clearHolds(null, destination);
                repository().delete(select(NO_GROUP, positions));
                assertThat(repository().backlog().pending()).doesNotContain(destination);
                after.commit();
            }
            before.commit();
        }
        assertThat(payloads(NO_GROUP)).containsExactly("before", "after");
    }

    @Test
    void keepsMarkedMessagesApartUntilTheirHoldIsCleared() {
        save(List.of("a", "b", "c"));
        long[] all = positions(NO_GROUP);
        repository()
                .hold(null, List.of(hold(Long.MAX_VALUE, 0)), Map.of(Long.MAX_VALUE, select(NO_GROUP, all[0], all[2])));
        assertThat(payloads(NO_GROUP)).containsExactly("b");
        assertThat(payloads(Long.MAX_VALUE)).containsExactly("a", "c");
        assertThat(repository().backlog().held()).contains(destination);

        repository().clearHolds(null, destination);
        assertThat(payloads(NO_GROUP)).containsExactly("a", "b", "c");
        assertThat(repository().backlog().held()).doesNotContain(destination);
    }

    @Test
    void endsAHoldOnlyAfterItsLastMarkedMessage() {
        save(List.of("a", "b"));
        long first = positions(NO_GROUP)[0];
        repository().hold(null, List.of(hold(7, 0), hold(NO_GROUP, 0)), Map.of(7L, select(NO_GROUP, first)));

        repository().endHold(null, destination, 7);
        repository().endHold(null, destination, NO_GROUP);
        assertThat(repository().holds(destination, List.of(NO_GROUP, 7L))).containsExactly(hold(7, 0));

        repository().delete(select(7, first));
        repository().endHold(null, destination, 7);
        assertThat(repository().holds(destination, List.of(7L))).isEmpty();
    }

    @Test
    void onlyTheLatestClaimantChangesHolds() {
        save(List.of("a"));
        Map<Long, Selection> marks = Map.of(7L, select(NO_GROUP, positions(NO_GROUP)));
        repository().claim("stale");
        repository().hold("stale", List.of(hold(NO_GROUP, 0)), Map.of());
        repository().checkClaim("stale");
        repository().claim("current");
        assertThatThrownBy(() -> repository().checkClaim("stale")).isInstanceOf(ClaimLostException.class);
        assertThat(repository().backlog().claimant()).isEqualTo("current");

        assertThatThrownBy(() -> repository().hold("stale", List.of(hold(7, 0)), marks))
                .isInstanceOf(ClaimLostException.class);
        assertThat(payloads(NO_GROUP)).containsExactly("a");
        repository().hold("current", List.of(hold(7, 0)), marks);
        assertThatThrownBy(() -> repository().endHold("stale", destination, NO_GROUP))
                .isInstanceOf(ClaimLostException.class);
        assertThatThrownBy(() -> repository().clearHolds("stale", destination)).isInstanceOf(ClaimLostException.class);
        assertThat(repository().holds(destination, List.of(NO_GROUP, 7L))).hasSize(2);
        assertThat(payloads(7)).containsExactly("a");
    }

    @Test
    void replacesHoldsAndFindsTheNext() {
        repository().hold(null, List.of(hold(NO_GROUP, 0), hold(1, 10), hold(2, 20)), Map.of());
        assertThat(repository().nextGroupHold(destination)).contains(hold(1, 10));

        repository().hold(null, List.of(hold(1, 30)), Map.of());
        assertThat(repository().nextGroupHold(destination)).contains(hold(2, 20));
        assertThat(repository()
                        .holds(destination, LongStream.range(1, 1200).boxed().toList()))
                .containsExactlyInAnyOrder(hold(1, 30), hold(2, 20));
    }

    @Test
    void losesNothingBetweenConcurrentWritersAndADrain() {
        List<CompletableFuture<Void>> writers = IntStream.range(0, 6)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> numbers(60).forEach(number -> save(List.of(writer + ":" + number))),
                        task -> new Thread(task).start()))
                .toList();
        List<String> drained = new ArrayList<>();
        while (!writers.stream().allMatch(Future::isDone) || positions(NO_GROUP).length > 0) {
            long[] positions = positions(NO_GROUP);
            if (positions.length > 0) {
                repository().load(select(NO_GROUP, positions)).forEach(message -> drained.add(text(message)));
                repository().delete(select(NO_GROUP, positions));
            }
        }
        writers.forEach(CompletableFuture::join);

        assertThat(drained.stream()
                        .collect(Collectors.groupingBy(
                                text -> text.charAt(0),
                                Collectors.mapping(text -> text.substring(2), Collectors.toList()))))
                .hasSize(6)
                .allSatisfy((writer, numbers) -> assertThat(numbers).isEqualTo(numbers(60)));
    }

    @Test
    void offersALockThatExcludesOtherInstances() {
        Assumptions.assumeTrue(repository().lockProvider().isPresent(), "The application supplies the lock");
        LockConfiguration lock =
                new LockConfiguration(Instant.now(), destination, Duration.ofMinutes(1), Duration.ZERO);
        SimpleLock held = repository().lockProvider().orElseThrow().lock(lock).orElseThrow();
        assertThat(repository().lockProvider().orElseThrow().lock(lock)).isEmpty();

        held.extend(Duration.ofMinutes(1), Duration.ZERO).orElseThrow().unlock();
        await().until(() -> repository().lockProvider().orElseThrow().lock(lock).isPresent());
    }

    private void inTransaction(Runnable work) {
        new TransactionTemplate(transactionManager()).executeWithoutResult(status -> work.run());
    }

    private static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toList();
    }

    private NewMessage message(String payload) {
        return new NewMessage(UUID.randomUUID().toString(), "binding", destination, "{}", payload.getBytes(UTF_8));
    }

    private void save(List<String> payloads) {
        inTransaction(() -> payloads.forEach(payload -> repository().save(message(payload))));
    }

    private long[] positions(long mark) {
        return repository().list(destination, mark, 10_000).positions();
    }

    private Selection select(long mark, long... positions) {
        return new Selection(destination, mark, positions);
    }

    private List<String> payloads(long mark) {
        return repository().load(select(mark, positions(mark))).stream()
                .map(StoreContract::text)
                .toList();
    }

    private Hold hold(long group, int dueInSeconds) {
        Instant since = Instant.parse("2040-03-25T01:30:00.123Z");
        return new Hold(
                destination,
                group,
                "KAFKA_MESSAGE_KEY",
                "id",
                Hold.Reason.REFUSED,
                "a.B",
                3,
                since,
                since.plusSeconds(dueInSeconds));
    }

    private static String text(StoredMessage message) {
        return new String(message.payload(), UTF_8);
    }
}
