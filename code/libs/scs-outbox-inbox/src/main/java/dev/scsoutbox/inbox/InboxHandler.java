package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.capture.InputListener;
import java.util.List;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHandler;

/**
 * Makes each delivery one transaction: the id, the function, and the capture of its output. It runs inside the binder's
 * retries, and returns only after the commit, so the broker is acknowledged after that.
 */
record InboxHandler(String binding, MessageChannel function, Inbox inbox, MessageIds ids, List<InputListener> listeners)
        implements MessageHandler {

    @Override
    public void handleMessage(Message<?> message) {
        InboxKey key = ids.keyOf(message);
        boolean processed;
        if (message.getHeaders().containsKey(DeferredAcknowledgment.HEADER)) {
            processed = DeferredAcknowledgment.process(message, inbox, key, function);
        } else {
            processed = inbox.process(key, status -> function.send(message));
        }
        String result = key == null ? "unidentified" : processed ? "processed" : "duplicate";
        listeners.forEach(listener -> listener.consumed(binding, result));
    }
}
