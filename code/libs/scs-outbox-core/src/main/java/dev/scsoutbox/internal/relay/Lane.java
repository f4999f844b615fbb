package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.internal.trace.MessageTracer;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Hold.Reason;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends some whole groups of a page, in order, and records the outcomes. It never touches the store.
 *
 * <p>Neighbours with the same pipelining sender go together. All their outcomes are in before another sender gets a
 * message, since two producers have no order between them. A broker may refuse a whole batch for one record, so after
 * a refusal the rest go one at a time, which finds the record and lets the other groups pass.
 */
final class Lane {

    private final Page page;
    private final List<PageEntry> entries;
    private final BooleanSupplier leaseIsValid;
    private final RelayClock clock;
    private final @Nullable MessageTracer tracer;
    private final Set<Long> failedGroups = new HashSet<>();

    Lane(
            Page page,
            List<PageEntry> entries,
            BooleanSupplier leaseIsValid,
            RelayClock clock,
            @Nullable MessageTracer tracer) {
        this.tracer = tracer;
        this.page = page;
        this.entries = entries;
        this.leaseIsValid = leaseIsValid;
        this.clock = clock;
    }

    void send() {
        int start = 0;
        while (start < entries.size() && mayGoOn()) {
            Sender sender = entries.get(start).sender();
            int end = start + 1;
            while (end < entries.size() && Objects.equals(entries.get(end).sender(), sender)) {
                end++;
            }
            List<PageEntry> run = entries.subList(start, end);
            if (sender != null && sender.pipelines()) {
                sendTogether(run.stream().filter(this::isWaiting).toList());
            }
            for (PageEntry entry : run) {
                if (isWaiting(entry) && mayGoOn()) {
                    attempt(List.of(entry)).ifPresent(failure -> fail(entry, failure));
                }
            }
            start = end;
        }
    }

    private void sendTogether(List<PageEntry> run) {
        if (run.size() > 1) {
            attempt(run)
                    .filter(failure -> failure.reason() == Reason.UNREACHABLE)
                    .ifPresent(failure ->
                            run.stream().filter(this::isWaiting).findFirst().ifPresent(first -> fail(first, failure)));
        }
    }

    private Optional<SendFailure> attempt(List<PageEntry> some) {
        if (tracer == null) {
            return send(some);
        }
        Map<PageEntry, MessageTracer.Span> spans = new LinkedHashMap<>();
        for (PageEntry entry : some) {
            if (entry.trace() != null && entry.sender() != null) {
                MessageTracer.Span span = tracer.publish(
                        entry.id(), entry.delivery().binding(), entry.delivery().destination(), entry.trace());
                entry.delivery()
                        .setTraceHeaders(requireNonNullElse(span.context(), entry.trace())
                                .headers());
                spans.put(entry, span);
            }
        }
        Optional<SendFailure> failure = send(some);
        spans.forEach((entry, span) -> span.end(entry.isAcknowledged() ? null : failure.orElse(null)));
        return failure;
    }

    private Optional<SendFailure> send(List<PageEntry> some) {
        try {
            List<Delivery> deliveries = some.stream().map(PageEntry::delivery).toList();
            deliveries.get(0).route().sender().send(deliveries, this::mayGoOn);
            return Optional.empty();
        } catch (SendFailure e) {
            return Optional.of(e);
        } catch (RuntimeException | Error e) {
            return Optional.of(SendFailure.of(Reason.UNREACHABLE, "The sender failed", e));
        }
    }

    /** A no is final: a renewal can land after the deadline, and what was skipped must not be overtaken then. */
    private boolean mayGoOn() {
        if (!leaseIsValid.getAsBoolean()) {
            page.stop();
        }
        if (page.isStopped()) {
            return false;
        }
        page.sending(clock.nanos());
        return true;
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
