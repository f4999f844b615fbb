package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.codec.BrokerRecord;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.Origin;
import dev.scsoutbox.internal.relay.PublishingProperties.Strategy;
import dev.scsoutbox.publish.GroupingKey;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.publish.GroupingValues;
import dev.scsoutbox.serialization.JavaSerialization;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.StoredMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.util.Assert;

/** The business transactions of a simulation, and the defects that some of their messages have for a while. */
final class Writers {

    static final MessageCodec CODEC = new MessageCodec(new JavaSerialization(List.of()), List.of());

    enum Defect {
        NONE,
        REFUSED,
        CORRUPT,
        UNGROUPABLE
    }

    private final Simulation world;
    private final List<List<Ledger.Entry>> open = new ArrayList<>();
    private final List<Ledger.Entry> defective = new ArrayList<>();

    Writers(Simulation world) {
        this.world = world;
    }

    void act() {
        if (!defective.isEmpty() && world.random.nextInt(8) == 0) {
            mend(world.pick(defective));
        } else if (open.isEmpty() || (open.size() < 3 && world.random.nextBoolean())) {
            open.add(new ArrayList<>());
            send(open.get(open.size() - 1));
        } else if (world.random.nextInt(3) == 0) {
            send(world.pick(open));
        } else {
            end(open.remove(world.random.nextInt(open.size())), world.random.nextInt(6) > 0);
        }
    }

    void finish() {
        open.forEach(transaction -> end(transaction, true));
        open.clear();
    }

    void rollBack() {
        open.forEach(transaction -> end(transaction, false));
        open.clear();
    }

    void mendAll(Predicate<Ledger.Entry> wanted) {
        defective.stream().filter(wanted).toList().forEach(this::mend);
    }

    /** The application's {@link GroupingKeyGenerator}. */
    GroupingKey generate(GroupingValues values) {
        Ledger.Entry entry =
                world.ledger.entry((Integer) values.getMessageHeaders().get("number"));
        Assert.state(entry.defect != Defect.UNGROUPABLE, "The generator fails");
        return GroupingKey.of(entry.group(Strategy.CUSTOM_GROUPING_KEY));
    }

    private void send(List<Ledger.Entry> transaction) {
        // One destination is busier, so that its pages and holds meet.
        String destination = world.random.nextBoolean() ? "b" : world.pick(Simulation.DESTINATIONS);
        for (int count = 1 + world.random.nextInt(4); count > 0; count--) {
            Ledger.Entry entry = world.ledger.sent(destination, world.random.nextInt(4), transaction);
            entry.needsNewer = world.strikes(12);
            BrokerRecord record = new BrokerRecord(
                    'S',
                    destination,
                    -1,
                    -1,
                    BrokerRecord.Part.of(null),
                    BrokerRecord.Part.of(new byte[0]),
                    List.of(),
                    new byte[0]);
            entry.headers = CODEC.encode(
                            Map.of("number", entry.number, "kafka_messageKey", "k" + entry.key),
                            new byte[0],
                            record,
                            new Origin(
                                    "binder",
                                    false,
                                    false,
                                    false,
                                    entry.needsNewer ? List.of("the newer version") : List.of()),
                            null,
                            false)
                    .headers();
            String binding = world.random.nextInt(3) > 0 ? "pipelined" : world.pick(SimulatedSender.BINDINGS);
            entry.row = world.storeOf(destination)
                    .insert(new NewMessage(
                            new UUID(0, entry.number).toString(), binding, destination, entry.headers, new byte[0]));
            transaction.add(entry);
            if (world.strikes(8)) {
                defective.add(entry);
                setDefect(
                        entry,
                        world.pick(List.of(
                                Defect.REFUSED, Defect.REFUSED, Defect.REFUSED, Defect.CORRUPT, Defect.UNGROUPABLE)));
            }
            world.note(entry + " is sent" + (entry.defect == Defect.NONE ? "" : ", " + entry.defect));
        }
    }

    private void end(List<Ledger.Entry> transaction, boolean commit) {
        transaction.forEach(entry -> world.storeOf(entry.destination).end(List.of(entry.row), commit));
        world.note(transaction + (commit ? " commit" : " roll back"));
        if (commit) {
            world.committed(transaction.stream()
                    .map(entry -> entry.destination)
                    .collect(Collectors.toCollection(TreeSet::new)));
        }
    }

    private void mend(Ledger.Entry entry) {
        defective.remove(entry);
        setDefect(entry, Defect.NONE);
        world.note(entry + " is mended");
    }

    private static void setDefect(Ledger.Entry entry, Defect defect) {
        entry.defect = defect;
        StoredMessage old = entry.row.message;
        entry.row.message = new StoredMessage(
                old.position(),
                old.id(),
                old.bindingName(),
                old.destination(),
                old.capturedAt(),
                defect == Defect.CORRUPT ? "{" : entry.headers,
                old.payload());
    }
}
