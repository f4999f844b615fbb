package dev.scsoutbox.internal.binder;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;

/** Makes routes for the bindings of one kind of binder. */
public interface BinderAdapter {

    boolean supports(OutputBinding binding);

    /** Whether an {@link ExternalPublisher} can publish its records. */
    default boolean suitsExternalPublisher() {
        return false;
    }

    /**
     * Returns the binding's route, without contacting the broker.
     *
     * @throws OutboxConfigurationException if the binding's settings could lose a message
     */
    Route route(OutputBinding binding);
}
