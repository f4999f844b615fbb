package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.store.Hold;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Tells the application's interceptors and the library's listeners what the relay does. What they throw when they hear
 * of published messages is logged, and does not reach the relay.
 */
record RelayListeners(
        Outbox outbox,
        List<OutboxMessagePublisherInterceptor> interceptors,
        List<RelayListener> listeners,
        Tally tally,
        FailureLog log) {

    boolean areAny() {
        return !interceptors.isEmpty() || !listeners.isEmpty();
    }

    void published(String destination, List<PageEntry> entries) {
        List<Delivery> messages = entries.stream().map(PageEntry::delivery).toList();
        for (RelayListener listener : listeners) {
            try {
                listener.published(outbox, messages);
            } catch (Throwable e) {
                failed(listener, destination, "a page of " + messages.size(), e);
            }
        }
        for (Delivery published : messages) {
            for (OutboxMessagePublisherInterceptor interceptor : interceptors) {
                try {
                    interceptor.postSend(published.message());
                } catch (Throwable e) {
                    failed(
                            interceptor,
                            destination,
                            "message " + published.stored().id(),
                            e);
                }
            }
        }
    }

    void held(Hold hold, SendFailure failure, @Nullable TraceContext trace) {
        log.held(hold, failure, trace);
        listeners.forEach(listener -> listener.held(outbox, hold));
    }

    void idle(long nanos) {
        listeners.forEach(listener -> listener.idle(outbox, nanos));
    }

    private void failed(Object interceptor, String destination, String what, Throwable error) {
        // This also drops the suffix of a lambda or a proxy, which would differ on every instance.
        String name = ClassUtils.getShortName(interceptor.getClass());
        log.interceptorFailed(name, destination, what, error);
        listeners.forEach(listener -> listener.postSendFailed(outbox, name, destination));
    }
}
