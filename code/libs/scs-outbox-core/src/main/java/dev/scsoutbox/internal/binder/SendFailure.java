package dev.scsoutbox.internal.binder;

import dev.scsoutbox.store.Hold.Reason;
import org.springframework.core.NestedExceptionUtils;

/**
 * A message was not, or can't be, published. Its text is safe to log. It has no cause, because the exceptions of
 * binders, serializers and expressions quote payloads, keys and headers.
 */
public final class SendFailure extends RuntimeException {

    private final Reason reason;
    private final String errorClass;

    /** Names the class and the origin of an exception whose text may quote the message. */
    public static SendFailure of(Reason reason, String what, Throwable error) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
        String origin = root.getStackTrace().length > 0 ? " at " + root.getStackTrace()[0] : "";
        return new SendFailure(reason, what + ": " + root.getClass().getName() + origin, root.getClass());
    }

    /** Shows the text of an exception that is known not to quote the message. */
    public static SendFailure quoting(Reason reason, Throwable error) {
        return new SendFailure(reason, error.toString(), error.getClass());
    }

    /** For a message that is found wanting before the broker sees it. */
    public static SendFailure refused(String why) {
        return new SendFailure(Reason.REFUSED, why, SendFailure.class);
    }

    /** For a refusal that says nothing about the message, such as that of a full queue. It holds only the group. */
    public static SendFailure pushedBack(String why) {
        return new SendFailure(Reason.REFUSED, why, PushedBack.class);
    }

    /** The error class of {@link #pushedBack}. */
    public interface PushedBack {}

    private SendFailure(Reason reason, String text, Class<?> errorClass) {
        super(text, null, false, false);
        this.reason = reason;
        this.errorClass = errorClass.getName();
    }

    public Reason reason() {
        return reason;
    }

    public String errorClass() {
        return errorClass;
    }
}
