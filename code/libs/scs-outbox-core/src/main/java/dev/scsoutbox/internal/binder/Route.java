package dev.scsoutbox.internal.binder;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.messaging.Message;

/** The way from one binding to its broker. Only {@link #provision} and the sender contact the broker. */
public interface Route {

    OutputBinding binding();

    /** What the binder would do to a message ahead of the channel's interceptors. */
    default Optional<UnaryOperator<Message<?>>> firstStep() {
        return Optional.empty();
    }

    /**
     * Settles, on the caller's thread, what the binder would work out while sending.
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

    /** The topic or exchange that a prepared message goes to. */
    default String destination(Message<?> message) {
        return binding().destination();
    }

    /** Lets the binder create the binding's destination, and returns the partition count that it then uses. */
    int provision();

    /** Present if the binding's rows carry their record, for CDC. */
    default Optional<RecordWriter> recordWriter() {
        return Optional.empty();
    }

    /** Whether its destination must be provisioned before a message comes, rather than by the relay. */
    default boolean provisionsAhead() {
        return binding().properties().isPartitioned() || recordWriter().isPresent();
    }

    /** Routes that return the same sender can have their messages sent together. */
    Sender sender();

    /** How messages are sent and why, for the log. */
    String describe();
}
