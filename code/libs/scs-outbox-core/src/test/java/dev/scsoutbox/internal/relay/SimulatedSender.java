package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Fencing;
import dev.scsoutbox.internal.binder.Finisher;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.Provisioner;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.codec.BrokerRecord;
import dev.scsoutbox.store.Hold;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Does to a simulated broker what the real senders are tested to do to real ones. */
record SimulatedSender(Simulation world, Instance instance, String binding) implements Sender {

    /** One that sends a page at once like Kafka's, another producer of that kind, and one that blocks for each message. */
    static final List<String> BINDINGS = List.of("pipelined", "second", "blocking");

    static Map<String, Route> routes(Simulation world, Instance instance) {
        return BINDINGS.stream()
                .collect(Collectors.toMap(
                        binding -> binding,
                        binding -> new To(
                                new SimulatedSender(world, instance, binding),
                                instance != null
                                        && (instance.isNewer || world.bug == Bug.ANY_INSTANCE_PUBLISHES_ANY_ROW))));
    }

    @Override
    public boolean pipelines() {
        // Two lanes of one page would wait for each other at its fence, which one thread can't do.
        return !binding.equals("blocking") || !world.exactlyOnce.isEmpty();
    }

    @Override
    public Optional<Fencing> fencing(List<Delivery> deliveries) {
        return Optional.ofNullable(world.exactlyOnce.get(deliveries.get(0).destination()))
                .map(broker -> new SimulatedTransactions.For(broker, this));
    }

    @Override
    public void send(List<Delivery> deliveries, BooleanSupplier permitted) {
        write(
                deliveries,
                permitted,
                world.ledger::delivered,
                attempt -> attempt.delivery().acknowledge());
    }

    /** Takes what to do when a record reaches the broker, and when the answer comes. */
    void write(
            List<Delivery> deliveries,
            BooleanSupplier permitted,
            Consumer<Ledger.Attempt> arrives,
            Consumer<Ledger.Attempt> answered) {
        world.require(deliveries.size() <= instance.batchSize(), () -> "6: a page is over the batch size");
        SimulatedRelay relay = instance.relayOf(deliveries.get(0).destination());
        int connection = relay.disconnects();
        BooleanSupplier dropped = () -> connection != relay.disconnects() || !instance.isAlive();
        List<Ledger.Attempt> inFlight = new ArrayList<>();
        for (Delivery delivery : deliveries) {
            world.interleave(instance, false);
            if (world.bug == Bug.LANES_IGNORE_THE_LEASE ? !instance.isAlive() : !permitted.getAsBoolean()) {
                break;
            }
            inFlight.add(world.ledger.handedOver(instance, delivery));
            if (world.bug == Bug.DELETE_BEFORE_THE_ACKNOWLEDGEMENT) {
                delivery.acknowledge();
            }
        }
        boolean refused = false;
        for (Ledger.Attempt attempt : inFlight) {
            world.interleave(instance, false);
            if (!world.awaitBroker(instance, attempt.entry().destination, dropped) || dropped.getAsBoolean()) {
                // What was on the wire may still arrive.
                if (world.strikes(2) && attempt.entry().defect != Writers.Defect.REFUSED) {
                    arrives.accept(attempt);
                }
                throw unreachable();
            }
            refused |= attempt.entry().defect == Writers.Defect.REFUSED;
            if (refused && world.bug != Bug.SEND_ON_AFTER_A_REFUSAL) {
                // A broker may name the record.
                if (world.random.nextBoolean()) {
                    attempt.delivery().fail(SendFailure.refused("It is named"));
                    return;
                }
                break;
            }
            if (attempt.entry().defect != Writers.Defect.REFUSED) {
                deliver(attempt, arrives);
                answered.accept(attempt);
            }
        }
        if (refused) {
            throw SendFailure.refused("It is refused");
        }
    }

    @Override
    public void disconnect() {
        throw new UnsupportedOperationException("The instance counts its disconnects");
    }

    private void deliver(Ledger.Attempt attempt, Consumer<Ledger.Attempt> arrives) {
        if (world.strikes(50)) {
            world.note(instance.name + " can't reach the broker");
            throw unreachable();
        }
        arrives.accept(attempt);
        world.interleave(instance, false);
        if (world.strikes(40)) {
            instance.fault("loses an acknowledgement");
            throw unreachable();
        }
    }

    private static SendFailure unreachable() {
        return SendFailure.of(Hold.Reason.UNREACHABLE, new TimeoutException());
    }

    record To(Sender sender, boolean isNewer) implements Route, Finisher {

        @Override
        public Finisher finisher() {
            return this;
        }

        @Override
        public OutputBinding binding() {
            return new OutputBinding("b", "d", "binder", null, null, null, false, true);
        }

        @Override
        public char protocol() {
            return 'S';
        }

        @Override
        public List<String> needs(BrokerRecord record) {
            return isNewer ? List.of("the newer version") : List.of();
        }

        @Override
        public Provisioner provisioner() {
            throw new UnsupportedOperationException("Only capture asks");
        }

        @Override
        public String describe() {
            return "simulated";
        }
    }
}
