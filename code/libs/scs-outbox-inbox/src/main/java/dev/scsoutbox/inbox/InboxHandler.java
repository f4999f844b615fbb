package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.capture.InputListener;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHandler;
import org.springframework.util.Assert;

/**
 * Makes each delivery one transaction: the ids, the function, and the capture of its output. It runs inside the binder's
 * retries, and returns only after the commit, so the broker is acknowledged after that.
 */
record InboxHandler(
        String binding,
        boolean batchMode,
        MessageChannel function,
        Inbox inbox,
        TenantSelector tenants,
        MessageIds ids,
        List<InputListener> listeners)
        implements MessageHandler {
    @Override
    public void handleMessage(Message<?> message) {
        AtomicBoolean handled = new AtomicBoolean();
        tenants.runAsTenantOf(message, () -> {
            handle(message);
            handled.set(true);
        });
        // If this method returned normally, the broker would take the message as processed.
        Assert.state(handled.get(), "The TenantSelector returned before its work had run to the end");
    }

    private void handle(Message<?> message) {
        Input input = Input.of(message, batchMode);
        List<Optional<InboxKey>> keys = IntStream.range(0, input.records().size())
                .mapToObj(index -> Optional.ofNullable(ids.keyOf(input, index)))
                .toList();
        Set<InboxKey> added;
        try {
            added = process(input, keys);
        } catch (RuntimeException e) {
            throw input.isBatch() && message.getHeaders().containsKey(Input.KAFKA_TOPIC)
                    ? KafkaInputs.asFailureOfTheWholeBatch(e)
                    : e;
        }
        Set<Integer> processed = Set.copyOf(toProcess(keys, added));
        for (int index = 0; index < keys.size(); index++) {
            String result =
                    keys.get(index).isEmpty() ? "unidentified" : processed.contains(index) ? "processed" : "duplicate";
            listeners.forEach(listener -> listener.consumed(binding, result));
        }
    }

    private Set<InboxKey> process(Input input, List<Optional<InboxKey>> keys) {
        DeferredAcknowledgment deferred = input.message().getHeaders().containsKey(DeferredAcknowledgment.HEADER)
                ? new DeferredAcknowledgment(input.message())
                : null;
        Set<InboxKey> added =
                inbox.process(keys.stream().flatMap(Optional::stream).collect(Collectors.toSet()), (fresh, status) -> {
                    List<Integer> indexes = toProcess(keys, fresh);
                    if (indexes.isEmpty()) {
                        return;
                    }
                    if (deferred != null) {
                        deferred.deliver(input.only(indexes), function, status);
                    } else {
                        function.send(input.only(indexes));
                    }
                });
        if (deferred != null) {
            deferred.finish(!toProcess(keys, added).isEmpty());
        }
        return added;
    }

    /** Returns the indexes of the records to process: those that have no id, and the first record with each new id. */
    private static List<Integer> toProcess(List<Optional<InboxKey>> keys, Set<InboxKey> added) {
        Set<InboxKey> unseen = new HashSet<>(added);
        List<Integer> indexes = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            if (keys.get(index).map(unseen::remove).orElse(true)) {
                indexes.add(index);
            }
        }
        return indexes;
    }
}
