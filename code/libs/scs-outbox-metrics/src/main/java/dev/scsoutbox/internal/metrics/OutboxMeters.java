package dev.scsoutbox.internal.metrics;

import dev.scsoutbox.internal.capture.CaptureListener;
import dev.scsoutbox.internal.capture.InputListener;
import dev.scsoutbox.internal.relay.PublishedMessage;
import dev.scsoutbox.internal.relay.RelayListener;
import dev.scsoutbox.store.Hold;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Measures capture, the relay and the inbox. */
final class OutboxMeters implements CaptureListener, RelayListener, InputListener {

    private final Timer captureTime;
    private final Timer publishingTime;
    private final Timer delay;
    private final Counter messages;
    private final Meter.MeterProvider<Counter> alone;
    private final Meter.MeterProvider<Counter> postSendErrors;
    private final Meter.MeterProvider<Counter> failures;
    private final Meter.MeterProvider<Counter> consumed;

    OutboxMeters(MeterRegistry registry) {
        this.captureTime = Timer.builder("outbox.capture.time")
                .description("Storing one message")
                .register(registry);
        this.publishingTime = Timer.builder("outbox.publishing.time")
                .description("One run of the relay, until it is idle")
                .register(registry);
        this.delay = Timer.builder("outbox.publishing.delay")
                .description("From capture to the broker's acknowledgement")
                .register(registry);
        this.messages = Counter.builder("outbox.publishing.messages")
                .description("Messages published")
                .register(registry);
        this.alone = Counter.builder("outbox.capture.nonatomic")
                .description("Messages stored in a transaction of their own")
                .withRegistry(registry);
        this.consumed = Counter.builder("outbox.inbox.messages")
                .description("Messages that passed the inbox")
                .withRegistry(registry);
        this.failures = Counter.builder("outbox.publishing.failures")
                .description("Attempts that failed and held a group")
                .withRegistry(registry);
        this.postSendErrors = Counter.builder("outbox.publishing.postsend.errors")
                .description("Failures of the archive and of interceptors")
                .withRegistry(registry);
    }

    @Override
    public void captured(long nanos) {
        captureTime.record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void storedAlone(String scope) {
        alone.withTags("scope", scope).increment();
    }

    @Override
    public void published(List<PublishedMessage> published) {
        messages.increment(published.size());
        long now = System.currentTimeMillis();
        for (PublishedMessage message : published) {
            // The two times come from different clocks, and a timer would drop a negative one.
            delay.record(Math.max(0, now - message.stored().capturedAt().toEpochMilli()), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void postSendFailed(String interceptor, String destination) {
        postSendErrors
                .withTags("interceptor", interceptor, "destination", destination)
                .increment();
    }

    @Override
    public void held(Hold hold) {
        failures.withTags(
                        "destination",
                        hold.destination(),
                        "reason",
                        hold.reason().label())
                .increment();
    }

    @Override
    public void idle(long nanos) {
        publishingTime.record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void consumed(String binding, String result) {
        consumed.withTags("binding", binding, "result", result).increment();
    }
}
