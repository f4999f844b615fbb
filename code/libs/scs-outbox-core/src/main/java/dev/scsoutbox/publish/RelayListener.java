package dev.scsoutbox.publish;

import java.util.List;

/** Hears what the relay does, on its thread. For the library's own modules. */
public interface RelayListener {

    /** Called with some messages of one destination, before they are deleted. An exception is treated as an interceptor's. */
    default void published(List<PublishedMessage> messages) {}

    /** An interceptor, or a listener's {@link #published}, threw. */
    default void postSendFailed(String interceptor, String destination) {}

    /** The relay has nothing left to send, after working for this long. */
    default void idle(long nanos) {}
}
