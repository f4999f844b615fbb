package dev.scsoutbox.internal.binder;

/** Something other than the relay that may publish the outbox's rows. It can only ship bytes, and only to one kind of broker. */
public interface ExternalPublisher {

    /** Whether captured rows must be in a form that the external publisher can publish. */
    boolean isExpected();

    /** Returns the exception to throw for a binding that it can't serve. Called only if {@link #isExpected}. */
    RuntimeException refuse(OutputBinding binding);
}
