package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.config.Background;
import dev.scsoutbox.internal.config.OutboxLock;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.store.Releases;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import net.javacrumbs.shedlock.support.Utils;
import org.apache.commons.logging.LogFactory;

/** Puts an outbox's relay together, from that outbox's parts and those that all relays share. */
final class RelayFactory {

    private final String instance =
            Utils.getHostname() + "/" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    private final AtomicInteger created = new AtomicInteger();
    private final RelayClock clock = RelayClock.system();
    private final FailureLog log = new FailureLog(clock, LogFactory.getLog(Relay.class)::warn);
    private final Supplier<PublishingProperties> settings;
    private final PerOutbox<OutboxLock> locks;
    private final MessageCodec codec;
    private final Routes routes;
    private final Grouping grouping;
    private final List<OutboxMessagePublisherInterceptor> interceptors;
    private final List<RelayListener> listeners;
    private final Workers workers;
    private final Background background;

    RelayFactory(
            Supplier<PublishingProperties> settings,
            PerOutbox<OutboxLock> locks,
            MessageCodec codec,
            Routes routes,
            Grouping grouping,
            List<OutboxMessagePublisherInterceptor> interceptors,
            List<RelayListener> listeners,
            Workers workers,
            Background background) {
        this.settings = settings;
        this.locks = locks;
        this.codec = codec;
        this.routes = routes;
        this.grouping = grouping;
        this.interceptors = interceptors;
        this.listeners = listeners;
        this.workers = workers;
        this.background = background;
    }

    String instance() {
        return instance;
    }

    RelayTask create(Outbox outbox) {
        FailureLog own = log.withSuffix(outbox.suffix());
        Function<String, Instant> released = destination -> outbox.state()
                .map(state -> new Releases(state).upTo(destination))
                .orElse(Instant.MIN);
        RelayParts parts = new RelayParts(
                outbox.store(),
                new Lease(
                        instance + "/" + created.incrementAndGet(),
                        locks.of(outbox),
                        settings.get().scheduler(),
                        clock),
                settings,
                grouping.strategy(),
                new MessageReader(
                        codec, new Dispatcher(routes::get, outbox.ownership().asNeed()), grouping, released),
                workers.forOneRelay(),
                new Fences(outbox.store(), new Books.Of(outbox), own, clock),
                new RelaySignal(),
                new RelayListeners(outbox, interceptors, listeners, new Tally(), own),
                new Backoff(settings.get(), clock),
                new Parking(settings.get().retry().maxAttempts(), outbox.repairs()),
                own,
                clock);
        return new RelayTask(
                outbox,
                parts,
                () -> new Relay(parts, this::disconnectIfAlone, outbox.ownership()::mayPublish),
                background);
    }

    /** The relays share their connections to the brokers, and one's trouble must not break another's sends. */
    private void disconnectIfAlone() {
        if (workers.crowd().running() <= 1) {
            routes.disconnect();
        }
    }
}
