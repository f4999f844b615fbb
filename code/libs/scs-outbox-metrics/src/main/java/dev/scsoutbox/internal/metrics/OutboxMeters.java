package dev.scsoutbox.internal.metrics;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.capture.CaptureListener;
import dev.scsoutbox.internal.capture.InputListener;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.relay.RelayListener;
import dev.scsoutbox.store.Hold;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** Measures capture, the relay and the inbox. */
final class OutboxMeters implements CaptureListener, RelayListener, InputListener {

    private final MeterRegistry registry;
    private final Supplier<Outboxes> outboxes;
    private final PerOutbox<Frequent> frequent = new PerOutbox<>(this::register);

    /** The meters that are used too often to be looked up each time. */
    private record Frequent(Timer captureTime, Timer publishingTime, Timer delay, Counter messages) {}

    OutboxMeters(MeterRegistry registry, Supplier<Outboxes> outboxes) {
        this.registry = registry;
        this.outboxes = SingletonSupplier.of(outboxes);
    }

    /** Registers an outbox's meters, so that they are visible before anything has happened. */
    void show(Outbox outbox) {
        frequent.of(outbox);
    }

    Tags tagsOf(Outbox outbox) {
        return outboxes.get().areSeveral() ? Tags.of("outbox", outbox.name()) : Tags.empty();
    }

    @Override
    public void captured(Outbox outbox, long nanos) {
        frequent.of(outbox).captureTime().record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void storedAlone(Outbox outbox, String scope) {
        count(
                "outbox.capture.nonatomic",
                "Messages stored in a transaction of their own",
                tagsOf(outbox).and("scope", scope));
    }

    @Override
    public void published(Outbox outbox, List<Delivery> published) {
        Frequent meters = frequent.of(outbox);
        meters.messages().increment(published.size());
        long now = System.currentTimeMillis();
        for (Delivery message : published) {
            // The two times come from different clocks, and a timer would ignore a negative delay.
            meters.delay()
                    .record(Math.max(0, now - message.stored().capturedAt().toEpochMilli()), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void postSendFailed(Outbox outbox, String interceptor, String destination) {
        count(
                "outbox.publishing.postsend.errors",
                "Failures of the archive and of interceptors",
                tagsOf(outbox).and("interceptor", interceptor, "destination", destination));
    }

    @Override
    public void held(Outbox outbox, Hold hold) {
        count(
                "outbox.publishing.failures",
                "Attempts that failed and held a group",
                tagsOf(outbox)
                        .and(
                                "destination",
                                hold.destination(),
                                "reason",
                                hold.reason().label()));
    }

    @Override
    public void idle(Outbox outbox, long nanos) {
        frequent.of(outbox).publishingTime().record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void consumed(String binding, String result) {
        count("outbox.inbox.messages", "Messages that passed the inbox", Tags.of("binding", binding, "result", result));
    }

    private void count(String name, String description, Tags tags) {
        Counter.builder(name)
                .description(description)
                .tags(tags)
                .register(registry)
                .increment();
    }

    private Frequent register(Outbox outbox) {
        Tags tags = tagsOf(outbox);
        return new Frequent(
                Timer.builder("outbox.capture.time")
                        .description("Storing one message")
                        .tags(tags)
                        .register(registry),
                Timer.builder("outbox.publishing.time")
                        .description("One run of the relay, until it is idle")
                        .tags(tags)
                        .register(registry),
                Timer.builder("outbox.publishing.delay")
                        .description("From capture to the broker's acknowledgement")
                        .tags(tags)
                        .register(registry),
                Counter.builder("outbox.publishing.messages")
                        .description("Messages published")
                        .tags(tags)
                        .register(registry));
    }
}
