package dev.scsoutbox.publish;

import java.util.Collections;
import java.util.Map;

/** What a {@link GroupingKeyGenerator} may base a key on. */
public final class GroupingValues {

    private final String destination;
    private final String bindingName;
    private final Map<String, Object> messageHeaders;

    public GroupingValues(String destination, String bindingName, Map<String, Object> messageHeaders) {
        this.destination = destination;
        this.bindingName = bindingName;
        this.messageHeaders = Collections.unmodifiableMap(messageHeaders);
    }

    public String getDestination() {
        return destination;
    }

    public String getBindingName() {
        return bindingName;
    }

    public Map<String, Object> getMessageHeaders() {
        return messageHeaders;
    }
}
