package dev.scsoutbox.internal.outbox;

import java.util.function.Function;

/** Something of which each outbox has its own, such as an archive. It is made when it is first asked for, and goes with its outbox. */
public final class PerOutbox<T> {

    private final Function<Outbox, T> factory;

    public PerOutbox(Function<Outbox, T> factory) {
        this.factory = factory;
    }

    @SuppressWarnings("unchecked") // This object's factory made it.
    public T of(Outbox outbox) {
        return (T) outbox.part(this, () -> factory.apply(outbox));
    }
}
