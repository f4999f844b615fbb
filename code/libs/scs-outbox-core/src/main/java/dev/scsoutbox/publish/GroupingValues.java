package dev.scsoutbox.publish;

import java.util.Collections;
import java.util.Map;

/** What a {@link GroupingKeyGenerator} may base a key on. */
public final class GroupingValues {

    private final String destination;
    private final String bindingName;
    private final Map<String, Object> messageHeaders;

    /** The relay makes these, and so may a test of a generator. */
    public GroupingValues(String destination, String bindingName, Map<String, Object> messageHeaders) {
        this.destination = destination;
        this.bindingName = bindingName;
        this.messageHeaders = Collections.unmodifiableMap(messageHeaders);
    }

    /** The topic or exchange. */
    public String getDestination() {
        return destination;
    }

    /** The binding that the message was sent to. */
    public String getBindingName() {
        return bindingName;
    }

    /** The message's headers, which can't be changed. */
    public Map<String, Object> getMessageHeaders() {
        return messageHeaders;
    }
}
