package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.relay.PublishingProperties.Strategy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/** What was sent and what the broker got, with the guarantees checked at every change. */
final class Ledger {

    static final class Entry {
        int number;
        String destination;
        int key;
        String headers;
        boolean needsNewer;
        SimulatedStore.Row row;
        Writers.Defect defect = Writers.Defect.NONE;

        /** Those of its destination that were sent earlier in its transaction, or had committed when it was sent. */
        List<Entry> predecessors;

        final List<Attempt> deliveries = new ArrayList<>();

        String group(Strategy strategy) {
            return switch (strategy) {
                case DESTINATION -> destination;
                case CUSTOM_GROUPING_KEY -> destination + key % 2;
                case KAFKA_MESSAGE_KEY -> destination + key;
            };
        }

        @Override
        public String toString() {
            return destination + key + "#" + number;
        }
    }

    record Attempt(Entry entry, Delivery delivery, Instance instance, int faultsBefore) {

        boolean metAFault() {
            return instance.faults() != faultsBefore;
        }
    }

    private final Simulation world;
    private final List<Entry> entries = new ArrayList<>();

    Ledger(Simulation world) {
        this.world = world;
    }

    Entry entry(int number) {
        return entries.get(number);
    }

    Entry sent(String destination, int key, List<Entry> transaction) {
        Entry entry = new Entry();
        entry.number = entries.size();
        entry.destination = destination;
        entry.key = key;
        entry.predecessors = entries.stream()
                .filter(earlier -> earlier.deliveries.isEmpty()
                        && earlier.destination.equals(destination)
                        && (earlier.row.committed || transaction.contains(earlier)))
                .toList();
        entries.add(entry);
        return entry;
    }

    Attempt handedOver(Instance instance, Delivery delivery) {
        Entry entry = entry((int) delivery.message().getId().getLeastSignificantBits());
        boolean holdsTheLock = instance.relayOf(entry.destination).holdsTheLock();
        world.require(
                !entry.needsNewer || instance.isNewer,
                () -> "4: " + instance.name + " sends " + entry + " without what it needs");
        world.require(
                holdsTheLock || world.storeOf(entry.destination).lock().wasTakenAway(),
                () -> "2: " + instance.name + " sends " + entry + " without the lock");
        return new Attempt(entry, delivery, instance, holdsTheLock ? instance.faults() : -1);
    }

    void delivered(Attempt attempt) {
        Entry entry = attempt.entry();
        world.note(attempt.instance().name + " delivers " + entry);
        world.require(entry.row.committed, () -> "1: " + entry + " was not committed");
        if (entry.row.everParked) {
            // Parking gives up its order, and it may have been in flight at that moment.
            entry.deliveries.add(attempt);
            return;
        }
        if (entry.deliveries.isEmpty()) {
            Strategy strategy = world.finestStrategy();
            for (Entry earlier : world.promisesOrder() ? entry.predecessors : List.<Entry>of()) {
                world.require(
                        !earlier.deliveries.isEmpty()
                                || earlier.row.everParked
                                || !earlier.group(strategy).equals(entry.group(strategy)),
                        () -> "3: " + entry + " overtook " + earlier);
            }
        } else {
            world.require(
                    !world.exactlyOnce.containsKey(entry.destination),
                    () -> "2: " + entry + " was repeated, on a destination that is exactly once");
            Attempt previous = entry.deliveries.get(entry.deliveries.size() - 1);
            world.require(
                    attempt.metAFault() || previous.metAFault(), () -> "2: " + entry + " was repeated without a fault");
        }
        entry.deliveries.add(attempt);
    }

    void deleted(List<SimulatedStore.Row> before, SimulatedStore store) {
        Set<SimulatedStore.Row> left = new HashSet<>(store.rows());
        for (SimulatedStore.Row row : before) {
            Entry entry = entry((int) UUID.fromString(row.message.id()).getLeastSignificantBits());
            world.require(
                    left.contains(row) || !entry.deliveries.isEmpty(),
                    () -> "2: " + entry + " was deleted before the broker had it");
        }
    }

    boolean isDrained(Predicate<Entry> wanted) {
        return entries.stream()
                .noneMatch(entry ->
                        entry.row.committed && !entry.row.undone && entry.deliveries.isEmpty() && wanted.test(entry));
    }

    boolean isBehindARefusal(Entry entry) {
        Strategy strategy = world.coarsestStrategy();
        return entries.stream()
                .anyMatch(other -> other.row.committed
                        && other.defect == Writers.Defect.REFUSED
                        && other.group(strategy).equals(entry.group(strategy)));
    }
}
