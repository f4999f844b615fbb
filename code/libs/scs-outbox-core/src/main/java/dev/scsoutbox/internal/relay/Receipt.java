package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.Fields;
import dev.scsoutbox.store.Selection;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;

/**
 * The messages of a destination that are published, and that may still be in the outbox or come back to it. A message
 * is identified by its position and id together, because a restored store gives out positions again and a replay uses
 * ids again. docs/storage.md gives the format.
 */
final class Receipt {

    private static final int VERSION = 1;
    private static final int UUID_LENGTH = 36;

    /** The position of each message, by id. */
    private final Map<String, Long> positions = new LinkedHashMap<>();

    /** The {@code heldIn} with which this publisher read each message that it sent or found published, by id. */
    private final Map<String, Long> queues = new HashMap<>();

    static Receipt decode(byte[] bytes) {
        Receipt receipt = new Receipt();
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        Fields.In in = new Fields.In(buffer);
        if (buffer.hasRemaining() && in.number() != VERSION) {
            throw SendFailure.incompatible("the library's version that wrote its receipt");
        }
        for (long position = 0; buffer.hasRemaining(); ) {
            position += in.number();
            receipt.positions.put(
                    in.number() == 0 ? new UUID(in.number(), in.number()).toString() : in.text(), position);
        }
        return receipt;
    }

    /** Encodes this receipt with the given deliveries added, without changing it. */
    synchronized byte[] encodeWith(Collection<Delivery> sent) {
        Fields.Out out = new Fields.Out().number(VERSION);
        long[] last = {0};
        BiConsumer<String, Long> write = (id, position) -> {
            out.number(position - last[0]);
            last[0] = position;
            asUuid(id)
                    .ifPresentOrElse(
                            uuid -> out.number(0)
                                    .number(uuid.getMostSignificantBits())
                                    .number(uuid.getLeastSignificantBits()),
                            () -> out.number(1).text(id));
        };
        positions.forEach(write);
        sent.stream()
                .sorted(Comparator.comparingLong(Delivery::position))
                .forEach(delivery -> write.accept(delivery.id(), delivery.position()));
        return out.toByteArray();
    }

    synchronized boolean names(Delivery delivery) {
        return Objects.equals(positions.get(delivery.id()), delivery.position());
    }

    synchronized void add(Delivery published, long heldIn) {
        queues.put(published.id(), heldIn);
        positions.put(published.id(), published.position());
    }

    synchronized List<String> ids() {
        return List.copyOf(positions.keySet());
    }

    /** Drops these ids. They must be nowhere in the outbox, and no crash may be able to bring them back. */
    synchronized void forget(Collection<String> gone) {
        gone.forEach(positions::remove);
    }

    /**
     * Drops durably deleted messages, but only if the delete was for the queue in which this publisher last found them.
     * A delete left over from an earlier run may have missed a row that another relay had moved to another queue.
     */
    synchronized void forget(Selection deleted) {
        for (int i = 0; i < deleted.positions().length; i++) {
            String id = deleted.ids().get(i);
            if (Objects.equals(queues.get(id), deleted.heldIn()) && positions.remove(id, deleted.positions()[i])) {
                queues.remove(id);
            }
        }
    }

    /** A row that was written by hand may have any id. */
    private static Optional<UUID> asUuid(String id) {
        try {
            return Optional.of(id)
                    .filter(text -> text.length() == UUID_LENGTH)
                    .map(UUID::fromString)
                    .filter(uuid -> uuid.toString().equals(id));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
