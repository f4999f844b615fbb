package dev.scsoutbox.operations;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.config.ErrorText;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.PlainOperationsStore;
import dev.scsoutbox.internal.store.Releases;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;

/**
 * Shows what is in the outbox, and mends it. The state is in the store, so any instance answers for all. No result holds
 * a payload, a key or a header's value. A request that can't be carried out throws an {@link OperationException}.
 */
public final class OutboxOperations {

    private static final int MAX_REASON = 1000;
    private static final int REQUEUED_AT_A_TIME = 100;

    private final Outboxes outboxes;
    private final @Nullable String chosen;
    private final MessageCodec codec;
    private final @Nullable PerOutbox<? extends ArchiveReader> archives;
    private final CdcMode cdc;
    private final Supplier<@Nullable LocalRelay> relay;

    OutboxOperations(
            Outboxes outboxes,
            @Nullable String chosen,
            MessageCodec codec,
            @Nullable PerOutbox<? extends ArchiveReader> archives,
            CdcMode cdc,
            Supplier<@Nullable LocalRelay> relay) {
        this.outboxes = outboxes;
        this.chosen = chosen;
        this.codec = codec;
        this.archives = archives;
        this.cdc = cdc;
        this.relay = relay;
    }

    /** The names of the application's outboxes, with those that can't be opened. Most applications have one. */
    public List<String> outboxes() {
        return Stream.concat(outboxes.all().stream().map(Outbox::name), outboxes.problems().keySet().stream())
                .sorted()
                .toList();
    }

    /** The operations on one of the {@link #outboxes}. Where there are several, every other method needs this first. */
    public OutboxOperations of(String outbox) {
        return new OutboxOperations(
                outboxes, Arguments.text("outbox", outbox, NewMessage.MAX_NAME_LENGTH), codec, archives, cdc, relay);
    }

    /** An outbox that belongs to another application is none of this one's business, and shows as empty. */
    public OutboxStatus status() {
        return outbox().ownership().otherOwner().isPresent()
                ? new OutboxStatus(null, false, 0, 0, List.of(), null, Map.of())
                : inspector().status();
    }

    /** Lists each failing group's first message, by id. */
    public List<HeldMessage> held(ListRequest request) {
        return inspector().held(request);
    }

    /** Lists parked messages, by id. */
    public List<DeadLetter> deadLetters(ListRequest request) {
        return inspector().deadLetters(request);
    }

    /** Finds a message, whether it is pending, dead or archived. */
    public MessageDetails message(String id) {
        String wanted = Arguments.id("id", id);
        return pending(wanted)
                .map(found -> inspector().details(found, MessageDetails.State.PENDING))
                .or(() -> store().findDead(wanted)
                        .map(found -> inspector().details(found.message(), MessageDetails.State.DEAD)))
                .or(() -> archive()
                        .flatMap(reader -> reader.find(wanted))
                        .map(found -> inspector().details(found, MessageDetails.State.ARCHIVED)))
                .orElseThrow(() -> OperationException.unknown("id"));
    }

    /** Ends the back-off of a held message. */
    public void retry(String id) {
        requireOwn();
        MessageDetails message = message(id);
        require(store().retry(message.destination(), message.id(), Instant.now()) > 0, "The message is not held.");
    }

    /** Ends the back-off of all that a destination holds, and returns how many holds that was. */
    public int retryAll(String destination) {
        requireOwn();
        return changed(store().retry(Arguments.destination(destination), null, Instant.now()));
    }

    /**
     * Lets a destination's pending messages go out under the publisher's present settings, although it lacks something that they
     * were sent with. Later messages are checked as usual. Returns how many holds the destination has.
     */
    public int release(String destination) {
        requireOwn();
        String name = Arguments.destination(destination);
        if (store().queue(name, 1).missing() == null
                && store().listHolds(name, "", 1000).stream()
                        .noneMatch(hold -> hold.errorClass().equals(SendFailure.NoSuchPartition.class.getName()))) {
            throw OperationException.wrongState(
                    "No message of this destination waits for another instance, or for a partition that is gone.");
        }
        new Releases(outbox().state().orElseThrow(() -> PlainOperationsStore.lacks("releases")))
                .release(name, store().now());
        return retryAll(name);
    }

    /** Moves a held message to the dead letters, which gives up its order and lets its group go on. */
    public void park(String id, String reason) {
        requireOwn();
        String text = Arguments.text("reason", reason, MAX_REASON);
        MessageDetails message = message(id);
        require(
                discreetly(() -> store().park(message.destination(), message.id(), text, Instant.now())),
                "Only a held message can be parked.");
    }

    /** Moves a dead letter to the back of the outbox. It keeps its id. */
    public void requeue(String id) {
        requireOwn();
        cdc.allowCopies(outbox());
        require(requeue(List.of(message(id).id())) > 0, "The message is not a dead letter.");
    }

    /** Requeues a destination's dead letters in their first order, and returns how many. */
    public int requeueAll(String destination) {
        requireOwn();
        cdc.allowCopies(outbox());
        List<String> ids = store().deadIds(Arguments.destination(destination));
        int requeued = 0;
        for (int start = 0; start < ids.size(); start += REQUEUED_AT_A_TIME) {
            requeued += requeue(ids.subList(start, Math.min(ids.size(), start + REQUEUED_AT_A_TIME)));
        }
        return changed(requeued);
    }

    /** Deletes a dead letter for good. */
    public void deleteDeadLetter(String id) {
        requireOwn();
        require(store().deleteDead(message(id).id()), "The message is not a dead letter.");
    }

    /** Pauses a destination, or all with {@code *}, on every instance and across restarts. Returns whether it was running. */
    public boolean pause(String destination) {
        requireOwn();
        cdc.allowPause();
        return changed(store().setPaused(Arguments.destination(destination), true) ? 1 : 0) > 0;
    }

    /** Lifts a destination's stored pause, or every one with {@code *}. Returns how many there were. */
    public int resume(String destination) {
        requireOwn();
        String name = Arguments.destination(destination);
        Set<String> paused = outbox().store().backlog().paused();
        if (!name.equals(Backlog.ALL) && paused.contains(Backlog.ALL)) {
            throw OperationException.wrongState("All destinations are paused. Resume * instead.");
        }
        if (!paused.contains(name) && isPausedByProperty(name)) {
            throw OperationException.wrongState(
                    "A property pauses it: scs-outbox.publishing.paused or paused-destinations. Change that.");
        }
        int lifted = 0;
        for (String each : name.equals(Backlog.ALL) ? paused : Set.of(name)) {
            lifted += store().setPaused(each, false) ? 1 : 0;
        }
        return changed(lifted);
    }

    /** Copies archived messages to the back of the outbox, in their first order. */
    public Replay.Result replay(Replay request) {
        requireOwn();
        cdc.allowCopies(outbox());
        Replayer replayer = new Replayer(
                archive()
                        .orElseThrow(() -> OperationException.wrongState(
                                "There is no archive. Set scs-outbox.publishing.archive.enabled=true.")),
                store());
        try {
            Replay.Result result = discreetly(() -> replayer.run(request));
            changed(result.replayed());
            return result;
        } catch (DuplicateKeyException e) {
            throw OperationException.wrongState("Another replay is copying the same messages.");
        }
    }

    private Outbox outbox() {
        if (chosen == null) {
            List<Outbox> all = outboxes.all();
            if (all.size() == 1 && !outboxes.areSeveral()) {
                return all.get(0);
            }
            throw OperationException.badArgument("outbox", "given, since the application has several");
        }
        return outboxes.named(chosen).orElseThrow(() -> {
            String problem = outboxes.problems().get(chosen);
            return problem != null
                    ? OperationException.wrongState("The outbox is not open. " + problem)
                    : OperationException.badArgument("outbox", "the name of one of the application's outboxes");
        });
    }

    private OperationsStore store() {
        return outbox().operations();
    }

    private Inspector inspector() {
        return new Inspector(outbox(), codec, this::isPausedByProperty, cdc);
    }

    private Optional<ArchiveReader> archive() {
        return Optional.ofNullable(archives).map(each -> each.of(outbox()));
    }

    private void requireOwn() {
        outbox().ownership().otherOwner().ifPresent(owner -> {
            throw OperationException.wrongState("The outbox belongs to " + owner + ". Ask that application.");
        });
    }

    private int requeue(List<String> ids) {
        return discreetly(() -> store().requeue(ids));
    }

    /** For a write of whole messages, whose failure may quote them. */
    private static <T> T discreetly(Supplier<T> write) {
        try {
            return write.get();
        } catch (OperationException e) {
            throw e;
        } catch (RuntimeException e) {
            throw ErrorText.discreet(e);
        }
    }

    private Optional<Summary> pending(String id) {
        return store().findPending(List.of(id)).stream().findFirst();
    }

    private boolean isPausedByProperty(String destination) {
        LocalRelay local = relay.get();
        return local != null && local.isPaused(destination);
    }

    private void require(boolean done, String otherwise) {
        if (!done) {
            throw OperationException.wrongState(otherwise);
        }
        changed(1);
    }

    private int changed(int count) {
        LocalRelay local = relay.get();
        if (local != null && count > 0) {
            local.wake(outbox());
        }
        return count;
    }
}
