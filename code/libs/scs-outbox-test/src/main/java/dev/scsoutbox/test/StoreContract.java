package dev.scsoutbox.test;

import static dev.scsoutbox.store.Hold.WHOLE_DESTINATION;
import static dev.scsoutbox.store.Selection.NOT_HELD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.store.ClaimLostException;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import dev.scsoutbox.store.Stretch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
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
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * What every {@link OutboxMessageRepository} must do. A subclass only supplies the store and its transaction manager. The
 * store need not be empty, but no relay may run on it.
 */
public abstract class StoreContract {

    private final String destination = "d-" + UUID.randomUUID();

    /** The store under test. */
    protected abstract OutboxMessageRepository repository();

    /** The manager whose transactions the store's {@code save} joins. */
    protected abstract PlatformTransactionManager transactionManager();

    @Test
    void returnsWhatWasSaved() {
        byte[] payload = new byte[300_000];
        new Random(1).nextBytes(payload);
        String headers = "{\"a\":\"" + "x".repeat(100_000) + "\"}";
        NewMessage message = new NewMessage(UUID.randomUUID().toString(), "é'; --😀", destination, headers, payload);
        inTransaction(() -> repository().save(List.of(message)));

        assertThat(list(NOT_HELD, 10).stretches().get(0))
                .extracting(Listing.Entry::size)
                .containsExactly(headers.length() + 300_000L);
        StoredMessage stored =
                repository().load(destination, NOT_HELD, positions(NOT_HELD)).get(0);
        assertThat(stored)
                .usingRecursiveComparison()
                .ignoringFields("position", "capturedAt")
                .isEqualTo(message);
        assertThat(stored.capturedAt())
                .isBetween(Instant.now().minusSeconds(600), Instant.now().plusSeconds(600));
    }

    @Test
    void savesOnlyWithItsTransaction() {
        inTransaction(() -> {
            assertThat(TransactionSynchronizationManager.hasResource(
                            repository().resourceKey()))
                    .isTrue();
            assertThat(repository().checkTransaction()).isEmpty();
        });
        repository().saveAndCommit(List.of());
        new OpenTransaction(transactionManager(), () -> repository().save(List.of(message("rolled back")))).close();

        new OpenTransaction(transactionManager(), () -> repository().saveAndCommit(List.of(message("own")))).close();

        assertThat(payloads(NOT_HELD)).containsExactly("own");
    }

    @Test
    void listsFromTheHeadInTheOrderOfInsertion() {
        save(numbers(1200));

        assertThat(payloads(NOT_HELD)).isEqualTo(numbers(1200));
        assertThat(list(NOT_HELD, 7).positions(0)).isEqualTo(Arrays.copyOf(positions(NOT_HELD), 7));
    }

    @Test
    void countsExactlyUpToALimit() {
        long before = repository().count(1_000_000);
        save(numbers(7));
        try (OpenTransaction ignored =
                new OpenTransaction(transactionManager(), () -> repository().save(List.of(message("open"))))) {
            assertThat(repository().count(1_000_000)).isEqualTo(before + 7);
            assertThat(repository().count(3)).isGreaterThan(3);
        }
    }

    @Test
    void neverReusesAPosition() {
        save(List.of("a"));
        long first = positions(NOT_HELD)[0];
        delete(select(NOT_HELD, first));
        save(List.of("b"));

        assertThat(positions(NOT_HELD)[0]).isGreaterThan(first);
    }

    /** After a restore, a position that the relay remembers can belong to a new message. */
    @Test
    void aWriteSparesAnotherMessageAtTheSamePosition() {
        save(List.of("a", "b", "c"));
        Selection stored = select(NOT_HELD, positions(NOT_HELD));
        Selection stale = new Selection(
                destination,
                NOT_HELD,
                stored.positions(),
                List.of(NewMessage.newId(), stored.ids().get(1), NewMessage.newId()));

        delete(stale);
        repository().hold(null, List.of(hold(7, 0)), Map.of(7L, stale));

        assertThat(payloads(NOT_HELD)).containsExactly("a", "c");
    }

    @Test
    void tellsDestinationsApartByCase() {
        save(List.of("lower"));
        String upper = destination.toUpperCase(Locale.ROOT);
        repository()
                .saveAndCommit(List.of(new NewMessage(UUID.randomUUID().toString(), "b", upper, "{}", new byte[0])));

        assertThat(repository().backlog().pending()).contains(destination, upper);
        assertThat(payloads(NOT_HELD)).containsExactly("lower");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 70, 2100})
    void loadsAndDeletesExactlyAScatteredSelection(int stride) {
        save(numbers(2200));
        long[] all = positions(NOT_HELD);
        for (IntPredicate chosen : List.<IntPredicate>of(index -> index % stride == 0, index -> index % stride > 1)) {
            long[] some = IntStream.range(0, all.length)
                    .filter(chosen)
                    .mapToLong(index -> all[index])
                    .toArray();
            if (some.length > 0) {
                assertThat(repository().load(destination, NOT_HELD, some).stream()
                                .mapToLong(StoredMessage::position)
                                .toArray())
                        .isEqualTo(some);
                delete(select(NOT_HELD, some));
            }
        }
        assertThat(payloads(NOT_HELD))
                .isEqualTo(numbers(2200).stream()
                        .filter(number -> Integer.parseInt(number) % stride == 1)
                        .toList());
    }

    @Test
    void leavesALateCommitAlone() {
        save(List.of("a"));
        try (OpenTransaction late =
                new OpenTransaction(transactionManager(), () -> repository().save(List.of(message("late"))))) {
            save(List.of("b"));
            Selection listed = select(NOT_HELD, positions(NOT_HELD));
            late.commit();

            assertThat(repository().load(destination, NOT_HELD, listed.positions()))
                    .extracting(StoreContract::text)
                    .containsExactly("a", "b");
            delete(listed);
        }
        assertThat(payloads(NOT_HELD)).containsExactly("late");
    }

    /** A statement that waited for the open transactions would never return. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 1500})
    @Timeout(value = 45, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void neverWaitsForABusinessTransaction(int count) {
        try (OpenTransaction before =
                new OpenTransaction(transactionManager(), () -> repository().save(List.of(message("before"))))) {
            save(numbers(count));
            try (OpenTransaction after =
                    new OpenTransaction(transactionManager(), () -> repository().save(List.of(message("after"))))) {
                long[] positions = positions(NOT_HELD);
                assertThat(positions).hasSize(count);
                repository().hold(null, List.of(hold(5, 0)), Map.of(5L, select(NOT_HELD, positions)));
                repository().endHolds(null, destination, List.of(5L));
                repository().clearHolds(null, destination);
                delete(select(NOT_HELD, positions));
                assertThat(repository().backlog().pending()).doesNotContain(destination);
                after.commit();
            }
            before.commit();
        }
        assertThat(payloads(NOT_HELD)).containsExactly("before", "after");
    }

    @Test
    void keepsSetAsideMessagesApartUntilTheirHoldIsCleared() {
        save(List.of("a", "b", "c"));
        long[] all = positions(NOT_HELD);
        repository()
                .hold(null, List.of(hold(Long.MAX_VALUE, 0)), Map.of(Long.MAX_VALUE, select(NOT_HELD, all[0], all[2])));
        assertThat(payloads(NOT_HELD)).containsExactly("b");
        assertThat(payloads(Long.MAX_VALUE)).containsExactly("a", "c");
        assertThat(repository().backlog().held()).contains(destination);

        repository().clearHolds(null, destination);
        assertThat(payloads(NOT_HELD)).containsExactly("a", "b", "c");
        assertThat(repository().backlog().held()).doesNotContain(destination);
    }

    @Test
    void endsTheHoldsThatAreNamed() {
        repository().hold(null, List.of(hold(7, 0), hold(8, 0), hold(WHOLE_DESTINATION, 0)), Map.of());
        repository().endHolds(null, destination, List.of(7L, WHOLE_DESTINATION));
        assertThat(repository().holds(destination, List.of(WHOLE_DESTINATION, 7L, 8L)))
                .containsExactly(hold(8, 0));
    }

    @Test
    void listsAndDeletesSeveralQueuesAtOnce() {
        save(List.of("a", "b", "c", "d"));
        long[] all = positions(NOT_HELD);
        repository().hold(null, List.of(hold(7, 0)), Map.of(7L, select(NOT_HELD, all[1])));

        Listing listing = repository()
                .list(List.of(
                        new Stretch(destination, 7, Stretch.HEAD, 5, Stretch.HEAD, 100),
                        Stretch.first("none", NOT_HELD, 5),
                        new Stretch(destination, NOT_HELD, Stretch.HEAD, 2, all[0], 100)));

        assertThat(IntStream.range(0, 3).mapToObj(listing::positions))
                .containsExactly(new long[] {all[1]}, new long[0], new long[] {all[0], all[2]});
        assertThat(listing.stretches().get(2).get(0).content()).isNull();
        assertThat(Optional.ofNullable(listing.stretches().get(2).get(1).content())
                        .map(StoreContract::text)
                        .orElse("c"))
                .isEqualTo("c");
        repository().delete(List.of(select(7, all[1]), select(NOT_HELD, all[0], all[3])));
        assertThat(payloads(NOT_HELD)).containsExactly("c");
        assertThat(payloads(7)).isEmpty();
    }

    @Test
    void listsSeveralQueuesWhileAnotherThreadCommits() {
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> numbers(60).forEach(number -> save(List.of(number))), task -> new Thread(task).start());
        List<long[]> listed = new ArrayList<>();
        do {
            listed.add(repository()
                    .list(List.of(Stretch.first("none", NOT_HELD, 60), Stretch.first(destination, NOT_HELD, 60)))
                    .positions(1));
        } while (!writer.isDone());
        writer.join();

        long[] all = positions(NOT_HELD);
        assertThat(listed).allSatisfy(some -> assertThat(some).isEqualTo(Arrays.copyOf(all, some.length)));
    }

    @Test
    void callsNoPositionSettledThatIsStillToCommit() {
        save(List.of("a"));
        LongSummaryStatistics settled = new LongSummaryStatistics();
        try (OpenTransaction late =
                new OpenTransaction(transactionManager(), () -> repository().save(List.of(message("late"))))) {
            save(List.of("b"));
            await().during(Duration.ofMillis(400)).pollInSameThread().until(() -> {
                settled.accept(list(NOT_HELD, 10).settled());
                return true;
            });
            late.commit();
        }
        assertThat(settled.getMax()).isLessThan(positions(NOT_HELD)[1]);
    }

    @Test
    void onlyTheLatestClaimantChangesHolds() {
        save(List.of("a"));
        Map<Long, Selection> setAside = Map.of(7L, select(NOT_HELD, positions(NOT_HELD)));
        repository().claim("stale");
        repository().hold("stale", List.of(hold(WHOLE_DESTINATION, 0)), Map.of());
        repository().claim("current");
        assertThat(repository().list(List.of()).claimant()).isEqualTo("current");
        assertThat(repository().backlog().claimant()).isEqualTo("current");

        assertThatThrownBy(() -> repository().hold("stale", List.of(hold(7, 0)), setAside))
                .isInstanceOf(ClaimLostException.class);
        assertThat(payloads(NOT_HELD)).containsExactly("a");
        repository().hold("current", List.of(hold(7, 0)), setAside);
        assertThatThrownBy(() -> repository().endHolds("stale", destination, List.of(WHOLE_DESTINATION)))
                .isInstanceOf(ClaimLostException.class);
        assertThatThrownBy(() -> repository().clearHolds("stale", destination)).isInstanceOf(ClaimLostException.class);
        assertThat(repository().holds(destination, List.of(WHOLE_DESTINATION, 7L)))
                .hasSize(2);
        assertThat(payloads(7)).containsExactly("a");
    }

    @Test
    void replacesHoldsAndFindsTheNext() {
        repository().hold(null, List.of(hold(WHOLE_DESTINATION, 0), hold(1, 10), hold(2, 20)), Map.of());
        assertThat(repository().nextGroupHolds(destination, 1)).containsExactly(hold(1, 10));

        repository().hold(null, List.of(hold(1, 30)), Map.of());
        assertThat(repository().nextGroupHolds(destination, 5)).containsExactly(hold(2, 20), hold(1, 30));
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
        while (!writers.stream().allMatch(Future::isDone) || positions(NOT_HELD).length > 0) {
            long[] positions = positions(NOT_HELD);
            if (positions.length > 0) {
                repository().load(destination, NOT_HELD, positions).forEach(message -> drained.add(text(message)));
                delete(select(NOT_HELD, positions));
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
        inTransaction(
                () -> repository().save(payloads.stream().map(this::message).toList()));
    }

    private long[] positions(long heldIn) {
        return list(heldIn, 10_000).positions(0);
    }

    private Listing list(long heldIn, int limit) {
        return repository().list(List.of(Stretch.first(destination, heldIn, limit)));
    }

    private void delete(Selection messages) {
        repository().delete(List.of(messages));
    }

    private Selection select(long heldIn, long... positions) {
        return Selection.of(heldIn, repository().load(destination, heldIn, positions));
    }

    private List<String> payloads(long heldIn) {
        if (positions(heldIn).length == 0) {
            return List.of();
        }
        return repository().load(destination, heldIn, positions(heldIn)).stream()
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
