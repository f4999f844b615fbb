package dev.scsoutbox.internal.binder;

import java.util.Map;

/** Knows the headers that one broker's consumer puts on a message, which a send may forward to any broker. */
public interface ConsumerHeaders {

    /** Removes the handles to a live consumer or channel, and replaces values that are of the client's own classes. */
    void makeStorable(Map<String, Object> headers);
}
