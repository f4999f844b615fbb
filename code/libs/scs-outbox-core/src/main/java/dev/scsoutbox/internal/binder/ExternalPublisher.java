package dev.scsoutbox.internal.binder;

/** Something other than the relay that may publish the outbox's rows. It can only ship bytes, and only to one kind of broker. */
public interface ExternalPublisher {

    /** Whether rows must be fit for it. */
    boolean isExpected();

    /** Called while it is expected, for a binding that it can't serve. Returns the failure to throw. */
    RuntimeException refuse(OutputBinding binding);
}
