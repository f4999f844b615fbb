package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.trace.MessageTracer;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Hold.Reason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends some whole groups of a page, in order. It never writes a hold, and leaves every outcome on the page's entries.
 *
 * <p>Neighbours with the same pipelining sender go together. All their outcomes are in before another sender gets a message, since
 * two producers have no order between them. A broker may refuse a whole batch for one record without naming it, and then the
 * lane halves what it sends until it has found the record.
 */
final class Lane {
    static final String UNANSWERED = "The broker has not answered";

    private final Page page;
    private final List<PageEntry> entries;
    private final @Nullable MessageTracer tracer;
    private final Set<Long> failedGroups = new HashSet<>();

    /** The index of the first entry that may still need sending. Earlier ones are acknowledged or in a failed group. */
    private int start;

    Lane(Page page, List<PageEntry> entries, @Nullable MessageTracer tracer) {
        this.page = page;
        this.entries = entries;
        this.tracer = tracer;
    }

    void send() {
        int limit = entries.size();
        for (List<PageEntry> part = next(limit); !part.isEmpty() && page.maySend(); part = next(limit)) {
            SendFailure failure = attempt(part);
            List<PageEntry> left =
                    part.stream().filter(entry -> !entry.isAcknowledged()).toList();
            if (left.isEmpty()) {
                limit = Math.min(entries.size(), 2 * limit);
            } else if (page.isEvicted()) {
                fail(left.get(0), SendFailure.of(Reason.UNREACHABLE, new TimeoutException(UNANSWERED)));
            } else if (failure != null && (failure.holdsDestination() || left.size() == 1)) {
                fail(left.get(0), failure);
            } else if (failure != null) {
                limit = left.size() / 2;
            } else if (!page.isStopped() && left.stream().allMatch(entry -> entry.defect() == null)) {
                fail(left.get(0), SendFailure.unreachable("The sender neither sent it nor said why"));
            }
        }
    }

    /**
     * The next entries to send together. An entry that is known to be unsendable is failed only when no earlier message
     * of its group is still waiting to be sent.
     */
    private List<PageEntry> next(int limit) {
        while (start < entries.size() && !isWaiting(entries.get(start))) {
            start++;
        }
        List<PageEntry> part = new ArrayList<>();
        Set<Long> blocked = new HashSet<>();
        for (int i = start; i < entries.size() && part.size() < limit && !page.isStopped(); i++) {
            PageEntry entry = entries.get(i);
            if (!isWaiting(entry) || (!blocked.isEmpty() && blocked.contains(entry.group()))) {
                continue;
            }
            SendFailure defect = entry.defect();
            if (defect == null && (part.isEmpty() || goTogether(part.get(0), entry))) {
                part.add(entry);
            } else if (defect != null && part.isEmpty()) {
                fail(entry, defect);
            } else if (defect == null || defect.holdsDestination() || entry.group() == Hold.WHOLE_DESTINATION) {
                break;
            } else {
                blocked.add(entry.group());
            }
        }
        return part;
    }

    private static boolean goTogether(PageEntry first, PageEntry other) {
        Sender sender = requireNonNull(first.sender());
        return sender.pipelines() && sender.equals(other.sender());
    }

    /** Sends the entries. Returns the failure that the sender couldn't attribute to one message, or else null. */
    private @Nullable SendFailure attempt(List<PageEntry> part) {
        if (tracer == null) {
            return send(part);
        }
        Map<PageEntry, MessageTracer.Span> spans = new LinkedHashMap<>();
        for (PageEntry entry : part) {
            TraceContext trace = entry.trace();
            if (trace != null && trace.isUnsampled()) {
                // A span for an unsampled trace would cost more than the send, and then be thrown away.
                entry.delivery().setTraceHeaders(trace.headers());
            } else if (trace != null) {
                MessageTracer.Span span = tracer.publish(
                        entry.id(), entry.delivery().binding(), entry.delivery().destination(), trace);
                entry.delivery()
                        .setTraceHeaders(
                                requireNonNullElse(span.context(), trace).headers());
                spans.put(entry, span);
            }
        }
        SendFailure failure = send(part);
        spans.forEach((entry, span) ->
                span.end(entry.isAcknowledged() ? null : entry.defect() != null ? entry.defect() : failure));
        return failure;
    }

    private @Nullable SendFailure send(List<PageEntry> part) {
        try {
            page.send(requireNonNull(part.get(0).sender()), part);
            return null;
        } catch (SendFailure e) {
            return e;
        } catch (RuntimeException | Error e) {
            return SendFailure.of(Reason.UNREACHABLE, "The sender failed", e);
        }
    }

    private boolean isWaiting(PageEntry entry) {
        return !entry.isAcknowledged() && (failedGroups.isEmpty() || !failedGroups.contains(entry.group()));
    }

    private void fail(PageEntry entry, SendFailure failure) {
        entry.fail(failure);
        failedGroups.add(entry.heldGroup());
        if (entry.heldGroup() == Hold.WHOLE_DESTINATION) {
            page.stop();
        }
    }
}
