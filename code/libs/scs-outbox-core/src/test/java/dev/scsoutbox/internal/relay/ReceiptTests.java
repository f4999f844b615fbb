package dev.scsoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReceiptTests {

    private static Delivery delivery(long position, String id) {
        return new Delivery(
                new StoredMessage(position, id, "b", "d", Instant.EPOCH, "", new byte[0]),
                null,
                null,
                id,
                null,
                true,
                () -> false,
                false);
    }

    @Test
    void namesExactlyWhatItWasGivenWhateverTheIdsAndPositions() {
        Random random = new Random(1);
        List<Delivery> all = Stream.of(
                        NewMessage.newId(),
                        "by hand",
                        NewMessage.newId().toUpperCase(Locale.ROOT),
                        "z".repeat(36),
                        new UUID(-1, 0).toString())
                .map(id -> delivery(random.nextLong(), id))
                .toList();
        Receipt first = new Receipt();
        all.subList(0, 2).forEach(each -> first.add(each, Selection.NOT_HELD));

        Receipt read = Receipt.decode(first.encodeWith(all.subList(2, 5)));

        assertThat(all)
                .allMatch(read::names)
                .noneMatch(each -> read.names(delivery(each.position() + 1, each.id()))
                        || read.names(delivery(each.position(), "another")));
    }

    @Test
    void theLargestFitsKafkasDefaultLimit() {
        List<Delivery> most = IntStream.range(0, 3 * Share.MAX_ROWS)
                .mapToObj(position -> delivery(50L * position, NewMessage.newId()))
                .toList();

        assertThat(new Receipt().encodeWith(most).length).isBetween(16 * most.size(), 1_040_000);
    }

    @Test
    void readsTheFirstFormat() {
        Receipt stored = Receipt.decode(new byte[] {1, 5, 0, 0, 7, 2, 1, 2, 'a'});

        assertThat(List.of(delivery(5, new UUID(0, 7).toString()), delivery(7, "a")))
                .allMatch(stored::names);
    }

    @Test
    void dropsAMessageOnlyForADeleteFromTheQueueWhereItWasLastFound() {
        Delivery moved = delivery(5, "a");
        Receipt receipt = Receipt.decode(new Receipt().encodeWith(List.of(moved)));
        Selection leftOver = new Selection("d", Selection.NOT_HELD, new long[] {5}, List.of("a"));

        receipt.add(moved, 7);
        receipt.forget(leftOver);
        assertThat(receipt.names(moved)).isTrue();

        Receipt inherited = Receipt.decode(receipt.encodeWith(List.of()));
        inherited.forget(leftOver);
        assertThat(inherited.names(moved)).isTrue();

        receipt.forget(new Selection("d", 7, new long[] {5}, List.of("a")));
        assertThat(receipt.names(moved)).isFalse();
    }
}
