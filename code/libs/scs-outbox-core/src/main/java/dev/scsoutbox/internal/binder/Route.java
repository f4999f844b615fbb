package dev.scsoutbox.internal.binder;

import org.springframework.messaging.Message;

/** The way from one binding to its broker.  */
public interface Route {

    OutputBinding binding();

    Finisher finisher();

    Provisioner provisioner();

    /** The binding's own topic or exchange. */
    default String ownDestination() {
        return binding().destination();
    }

    /** The topic or exchange that a prepared message goes to. */
    default String destination(Message<?> message) {
        return finisher().chosenDestination(message).orElseGet(this::ownDestination);
    }

    /** Whether its destination must be provisioned before a message comes, rather than by the relay. */
    default boolean provisionsAhead() {
        return binding().properties().isPartitioned() || provisioner().isNeededAhead();
    }

    /** Routes that return the same sender can have their messages sent together. */
    Sender sender();

    /** How messages are sent and why, for the log. */
    String describe();
}
