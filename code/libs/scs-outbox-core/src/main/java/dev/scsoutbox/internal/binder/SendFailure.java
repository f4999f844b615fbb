package dev.scsoutbox.internal.binder;

import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.store.Hold.Reason;
import org.springframework.core.NestedExceptionUtils;

/**
 * A message was not, or can't be, published. Its text is safe to log. It has no cause, because the exceptions of
 * binders, serializers and expressions quote payloads, keys and headers.
 */
public final class SendFailure extends RuntimeException implements ErrorText.Discreet {

    private final Reason reason;
    private final String errorClass;
    private final boolean holdsDestination;

    /** Says what failed, and as much of why as {@link ErrorText} allows. */
    public static SendFailure of(Reason reason, String what, Throwable error) {
        return new SendFailure(
                reason,
                what + ": " + ErrorText.of(error),
                NestedExceptionUtils.getMostSpecificCause(error).getClass());
    }

    /** Shows as much of the exception as {@link ErrorText} allows. */
    public static SendFailure of(Reason reason, Throwable error) {
        return new SendFailure(
                reason,
                ErrorText.of(error),
                NestedExceptionUtils.getMostSpecificCause(error).getClass());
    }

    /** For a message that the library refuses before the broker sees it. */
    public static SendFailure refused(String why) {
        return new SendFailure(Reason.REFUSED, why, SendFailure.class);
    }

    /** For a refusal that says nothing about the message, such as that of a full queue. It holds only the group. */
    public static SendFailure pushedBack(String why) {
        return new SendFailure(Reason.REFUSED, why, PushedBack.class);
    }

    /** For a message that no queue is bound for. */
    public static SendFailure unroutable(String why) {
        return new SendFailure(Reason.REFUSED, why, Unroutable.class);
    }

    /**
     * For a message that this instance would not publish as it was sent. What is missing takes the place of the error
     * class, and so is stored in the hold.
     */
    public static SendFailure incompatible(String missing) {
        return new SendFailure(Reason.INCOMPATIBLE, "It waits for an instance that has " + missing, missing);
    }

    /** For an outage of the part of a destination that the message goes to. It holds only the group. */
    public static SendFailure partlyUnreachable(String why) {
        return new SendFailure(Reason.UNREACHABLE, why, SendFailure.class.getName(), false);
    }

    /** For an outage that the library itself has found. */
    public static SendFailure unreachable(String why) {
        return new SendFailure(Reason.UNREACHABLE, why, SendFailure.class);
    }

    /** For a message whose partition is gone. An operator's release sends it to one that exists. */
    public static SendFailure noSuchPartition(String why) {
        return new SendFailure(Reason.REFUSED, why, NoSuchPartition.class);
    }

    /** The error class of {@link #noSuchPartition}. */
    public interface NoSuchPartition {}

    /** The error class of {@link #pushedBack}. */
    public interface PushedBack {}

    /** The error class of {@link #unroutable}. */
    public interface Unroutable {}

    private SendFailure(Reason reason, String text, Class<?> errorClass) {
        this(reason, text, errorClass.getName());
    }

    private SendFailure(Reason reason, String text, String errorClass) {
        this(reason, text, errorClass, reason == Reason.UNREACHABLE);
    }

    private SendFailure(Reason reason, String text, String errorClass, boolean holdsDestination) {
        super(text, null, false, false);
        this.reason = reason;
        this.errorClass = errorClass;
        this.holdsDestination = holdsDestination;
    }

    public Reason reason() {
        return reason;
    }

    /** Whether it stops every group, and not only the message's. */
    public boolean holdsDestination() {
        return holdsDestination;
    }

    public String errorClass() {
        return errorClass;
    }
}
