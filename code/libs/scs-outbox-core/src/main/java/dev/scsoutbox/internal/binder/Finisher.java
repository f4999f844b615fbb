package dev.scsoutbox.internal.binder;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.codec.BrokerRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.Message;

/**
 * Builds the records for one binding's messages, without contacting the broker. The default methods give the behaviour
 * for a binder that has no adapter.
 */
public interface Finisher {

    /** What the binder would do to a message ahead of the channel's interceptors. */
    default Optional<UnaryOperator<Message<?>>> firstStep() {
        return Optional.empty();
    }

    /**
     * Works out, on the caller's thread, what the binder would otherwise work out while sending.
     *
     * @throws SendFailure if the message can never be published
     */
    default Message<?> prepare(Message<?> message) {
        return message;
    }

    /** Does the work of {@link #prepare} for a message that InditexTech's scs-outbox stored. */
    default Message<?> adopt(Message<?> message) {
        return message;
    }

    /** Whether a header is one that {@link #prepare} has added only for {@link #finish}. */
    default boolean isScaffolding(String header) {
        return false;
    }

    /** Tells apart the kinds of record that {@link #finish} makes. It is part of the stored format. */
    default char protocol() {
        return 0;
    }

    /**
     * Builds a prepared message's record, as a direct send would. This is the only place where that happens: in the caller, and
     * in the relay for a row that has no record.
     *
     * @return null if only the binder can build the record, while it sends
     * @throws SendFailure if the message can never be published
     */
    default @Nullable BrokerRecord finish(OutboxMessage message, Leeway leeway) {
        return null;
    }

    /** What another instance must have to send this record as this one would. */
    default List<String> needs(BrokerRecord record) {
        return List.of();
    }

    /** What this instance lacks to send a record that another has stored with these needs. */
    default Optional<String> lacks(BrokerRecord record, List<String> needs) {
        return needs.isEmpty()
                ? Optional.empty()
                : needs.stream().filter(need -> !needs(record).contains(need)).findFirst();
    }

    /** The topic or exchange that a prepared message's own header chooses, in place of the binding's. */
    default Optional<String> chosenDestination(Message<?> message) {
        return Optional.empty();
    }

    /** Whether the record is whole, so that a connector could publish it as the relay would. */
    default boolean needsNoRelay(BrokerRecord record) {
        return false;
    }
}
