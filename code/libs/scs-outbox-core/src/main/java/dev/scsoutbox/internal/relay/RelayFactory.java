package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.store.Releases;
import dev.scsoutbox.internal.threads.Background;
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
    private final RelayParts.Shared shared;
    private final PerOutbox<OutboxLock> locks;

    private final Routes routes;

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
        this.shared = new RelayParts.Shared(settings, codec, routes::get, grouping, clock);
        this.locks = locks;

        this.routes = routes;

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
        RelayParts parts = RelayParts.assemble(
                instance + "/" + created.incrementAndGet(),
                new RelayParts.Subject(
                        outbox.store(),
                        outbox.repairs(),
                        new Books.Of(outbox),
                        locks.of(outbox),
                        outbox.ownership().asNeed(),
                        released,
                        new RelayListeners(outbox, interceptors, listeners, new Tally(), own)),
                shared,
                workers.forOneRelay());
        return new RelayTask(
                outbox,
                parts,
                () -> new Relay(parts, this::disconnectIfAlone, outbox.ownership()::mayPublish),
                background);
    }

    void disconnect() {
        routes.disconnect();
    }

    /**
     * Drops the connections to the brokers, unless another relay is in a run. The relays share those connections, and
     * one relay's trouble must not break another's sends.
     */
    private void disconnectIfAlone() {
        if (workers.crowd().running() <= 1) {
            disconnect();
        }
    }
}
