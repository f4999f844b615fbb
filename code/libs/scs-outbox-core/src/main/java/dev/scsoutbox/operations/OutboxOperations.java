package dev.scsoutbox.operations;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.store.Chunks;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.PlainOperationsStore;
import dev.scsoutbox.internal.store.Releases;
import dev.scsoutbox.internal.store.Repairs;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;

/**
 * Shows what is in the outbox, and mends it. The state is in the store, so any instance answers for all. No result holds a payload, a
 * key or a header's value. A request that can't be carried out throws an {@link OperationException}.
 */
public final class OutboxOperations {

    private static final int MAX_REASON = 1000;
    private static final int REQUEUED_AT_A_TIME = 100;

    private final Installation installation;
    private final @Nullable String chosen;

    OutboxOperations(Installation installation, @Nullable String chosen) {
        this.installation = installation;
        this.chosen = chosen;
    }

    /** The names of the application's outboxes, with those that can't be opened. Most applications have one. */
    public List<String> outboxes() {
        Outboxes outboxes = installation.outboxes();
        return Stream.concat(outboxes.all().stream().map(Outbox::name), outboxes.problems().keySet().stream())
                .sorted()
                .toList();
    }

    /**
     * Returns the operations on one of the {@link #outboxes}. If the application has several, call this first and use
     * the other methods on its result.
     */
    public OutboxOperations of(String outbox) {
        return new OutboxOperations(installation, Arguments.text("outbox", outbox, NewMessage.MAX_NAME_LENGTH));
    }

    /** Reads the status from the store. An outbox that belongs to another application shows as empty. */
    public OutboxStatus status() {
        return installation.status(outbox()).read();
    }

    /** Lists each failing group's first message, by id. */
    public List<HeldMessage> held(ListRequest request) {
        return new Inspector(outbox(), installation.codec()).held(request);
    }

    /** Lists parked messages, by id. */
    public List<DeadLetter> deadLetters(ListRequest request) {
        return new Inspector(outbox(), installation.codec()).deadLetters(request);
    }

    /** Lists scheduled messages, by the time at which they are due. */
    public List<ScheduledMessage> scheduled(ListRequest request) {
        return new Inspector(outbox(), installation.codec()).scheduled(request);
    }

    /** Finds a message, whether it is scheduled, pending, dead or archived. */
    public MessageDetails message(String id) {
        return installation.finder(outbox()).byId(Arguments.id("id", id));
    }

    /** Finds a key's messages. The archive has an index for that; the destination's other messages are read one by one. */
    public KeyHistory find(MessageKey key) {
        return installation.finder(outbox()).byKey(key);
    }

    /** Deletes a key's archived messages and dead letters for good, or in a dry run counts them. */
    public Erasure erase(MessageKey key, boolean dryRun) {
        return installation.finder(own()).erase(key, dryRun);
    }

    /** Ends the back-off of a held message. */
    public void retry(String id) {
        Repairs repairs = own().repairs();
        MessageDetails message = message(id);
        require(repairs.retry(message.destination(), message.id(), Instant.now()) > 0, "The message is not held.");
    }

    /** Ends the back-off of all that a destination holds, and returns how many holds that was. */
    public int retryAll(String destination) {
        return changed(own().repairs().retry(Arguments.destination(destination), null, Instant.now()));
    }

    /**
     * Lets a destination's pending messages go out under the publisher's present settings, although it lacks something that they were sent
     * with. Later messages are checked as usual. Returns how many holds the destination has.
     */
    public int release(String destination) {
        OperationsStore store = own().operations();
        String name = Arguments.destination(destination);
        if (store.listHolds(name, "", ListRequest.MAX_LIMIT).stream()
                        .noneMatch(hold -> hold.errorClass().equals(SendFailure.NoSuchPartition.class.getName()))
                && store.countHolds().stream()
                        .noneMatch(holds ->
                                holds.destination().equals(name) && holds.reason() == Hold.Reason.INCOMPATIBLE)) {
            throw OperationException.wrongState(
                    "No message of this destination waits for another instance, or for a partition that is gone.");
        }
        new Releases(outbox().state().orElseThrow(() -> PlainOperationsStore.lacks("releases")))
                .release(name, store.now());
        return retryAll(name);
    }

    /** Moves a held message to the dead letters, which gives up its order and lets its group go on. */
    public void park(String id, String reason) {
        Repairs repairs = own().repairs();
        String text = Arguments.text("reason", reason, MAX_REASON);
        MessageDetails message = message(id);
        require(
                discreetly(() -> repairs.park(message.destination(), message.id(), text, Instant.now())),
                "Only a held message can be parked.");
    }

    /** Moves a dead letter to the back of the outbox. It keeps its id. */
    public void requeue(String id) {
        installation.cdc().allowCopies(own());
        require(requeue(List.of(message(id).id())) > 0, "The message is not a dead letter.");
    }

    /** Requeues a destination's dead letters in their original order, and returns how many. */
    public int requeueAll(String destination) {
        installation.cdc().allowCopies(own());
        return changed(
                Chunks.of(outbox().operations().deadIds(Arguments.destination(destination)), REQUEUED_AT_A_TIME)
                        .stream()
                        .mapToInt(this::requeue)
                        .sum());
    }

    /** Deletes a dead letter for good. */
    public void deleteDeadLetter(String id) {
        require(own().operations().deleteDead(List.of(message(id).id())) > 0, "The message is not a dead letter.");
    }

    /**
     * Pauses a destination, or all with {@code *}, on every instance and across restarts. Returns whether it was running. It refuses an
     * unknown name that has a comma, or that differs from a known one only in letter case.
     */
    public boolean pause(String destination) {
        installation.cdc().allowPause();
        return changed(pausing().pause(Arguments.destination(destination)) ? 1 : 0) > 0;
    }

    /** Lifts a destination's own pause, or with {@code *} the pause of all. Neither lifts the other. Returns 1 if there was one, and else 0. */
    public int resume(String destination) {
        return changed(pausing().resume(Arguments.destination(destination)) ? 1 : 0);
    }

    /** Copies archived messages to the back of the outbox, in their original order. */
    public Replay.Result replay(Replay request) {
        Outbox outbox = own();
        installation.cdc().allowCopies(outbox);
        Replayer replayer = new Replayer(
                installation
                        .archive(outbox)
                        .orElseThrow(() -> OperationException.wrongState(
                                "There is no archive. Set scs-outbox.publishing.archive.enabled=true.")),
                outbox.operations(),
                outbox.repairs());
        try {
            Replay.Result result = discreetly(() -> replayer.run(request));
            changed(result.replayed());
            return result;
        } catch (DuplicateKeyException e) {
            throw OperationException.wrongState("Another replay is copying the same messages.");
        }
    }

    private Outbox outbox() {
        return installation.outbox(chosen);
    }

    /** The outbox, for an operation that changes it. Throws if it belongs to another application. */
    private Outbox own() {
        Outbox outbox = outbox();
        outbox.ownership().otherOwner().ifPresent(owner -> {
            throw OperationException.wrongState("The outbox belongs to " + owner + ". Ask that application.");
        });
        return outbox;
    }

    private Pausing pausing() {
        Outbox outbox = own();
        return new Pausing(outbox, installation.status(outbox));
    }

    private int requeue(List<String> ids) {
        return discreetly(() -> outbox().repairs().requeue(ids));
    }

    /** Runs a write of whole messages, and replaces an exception whose text might quote them. */
    private static <T> T discreetly(Supplier<T> write) {
        try {
            return write.get();
        } catch (OperationException e) {
            throw e;
        } catch (RuntimeException e) {
            throw ErrorText.discreet(e);
        }
    }

    private void require(boolean done, String otherwise) {
        if (!done) {
            throw OperationException.wrongState(otherwise);
        }
        changed(1);
    }

    private int changed(int count) {
        if (count > 0) {
            installation.wake(outbox());
        }
        return count;
    }
}
