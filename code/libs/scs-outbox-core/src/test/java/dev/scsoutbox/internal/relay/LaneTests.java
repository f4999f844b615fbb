package dev.scsoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaneTests {
    private static final int BAD = 700;

    private final List<Long> published = new ArrayList<>();
    private int attempts;

    @ParameterizedTest
    @CsvSource({"true, 2", "false, 30"})
    void findsARefusedRecordInFewAttemptsAndHoldsOnlyWhatFollowsItInItsGroup(boolean named, int mostAttempts) {
        List<PageEntry> entries = page(named);

        new Lane(new Page(entries, LaneTests::send, () -> true, RelayClock.system(), () -> {}), entries, null).send();

        assertThat(published)
                .isEqualTo(LongStream.range(0, 1000)
                        .filter(position -> position < BAD || position % 10 != 0)
                        .boxed()
                        .toList());
        assertThat(entries).filteredOn(entry -> entry.failure() != null).containsExactly(entries.get(BAD));
        assertThat(attempts).isLessThanOrEqualTo(mostAttempts);
    }

    @Test
    void sendsNothingWithoutTheLease() {
        List<PageEntry> entries = page(true);

        new Lane(new Page(entries, LaneTests::send, () -> false, RelayClock.system(), () -> {}), entries, null).send();

        assertThat(attempts).isZero();
    }

    private static boolean send(Sender sender, List<PageEntry> run, BooleanSupplier permitted) {
        sender.send(run.stream().map(PageEntry::delivery).toList(), permitted);
        return false;
    }

    /** Its broker refuses a whole batch that has the bad record. */
    private List<PageEntry> page(boolean named) {
        Route route = new SimulatedSender.To(
                new Sender() {
                    @Override
                    public boolean pipelines() {
                        return true;
                    }

                    @Override
                    public void send(List<Delivery> deliveries, BooleanSupplier permitted) {
                        attempts++;
                        Optional<Delivery> bad = deliveries.stream()
                                .filter(delivery -> delivery.position() == BAD)
                                .findAny();
                        if (bad.isEmpty()) {
                            deliveries.forEach(Delivery::acknowledge);
                            deliveries.forEach(delivery -> published.add(delivery.position()));
                        } else if (named) {
                            bad.get().fail(SendFailure.refused("This one"));
                        } else {
                            throw SendFailure.refused("One of them");
                        }
                    }

                    @Override
                    public void disconnect() {}
                },
                true);
        return IntStream.range(0, 1000)
                .mapToObj(position -> {
                    StoredMessage row = new StoredMessage(position, "id", "b", "d", Instant.EPOCH, "", new byte[0]);
                    Group group = new Group(new byte[] {(byte) (position % 10)});
                    return new PageEntry(
                            row,
                            Selection.NOT_HELD,
                            null,
                            group,
                            new Delivery(row, () -> null, null, group, route, true, () -> false, false));
                })
                .toList();
    }
}
