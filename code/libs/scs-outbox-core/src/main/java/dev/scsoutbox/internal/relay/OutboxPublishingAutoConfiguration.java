package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.capture.CaptureListener;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxConfigurationException;
import dev.scsoutbox.internal.config.OutboxLock;
import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.owner.Ownership;
import dev.scsoutbox.internal.store.Releases;
import dev.scsoutbox.internal.store.Repairs;
import dev.scsoutbox.internal.store.SharedState;
import dev.scsoutbox.internal.trace.MessageTracer;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Function;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.support.Utils;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Wires the relay. */
@AutoConfiguration
@ConditionalOnOutbox
@EnableConfigurationProperties(PublishingProperties.class)
public final class OutboxPublishingAutoConfiguration {

    // Lazy, because an instance that only captures needs none.
    @Bean
    @Lazy
    OutboxLock outboxLock(
            ObjectProvider<LockProvider> custom,
            OutboxMessageRepository store,
            ObjectProvider<SharedState> state,
            PublishingProperties settings) {
        LockProvider provider = custom.getIfUnique(() -> store.lockProvider()
                .orElseThrow(() -> new OutboxConfigurationException(
                        "The outbox's store has no lock of its own.", "Define one ShedLock LockProvider bean.")));
        return new OutboxLock(
                provider,
                requireNonNullElseGet(
                        settings.scheduler().taskName(), () -> LockNames.of(store, state.getIfAvailable())));
    }

    @Bean
    @Lazy(false)
    CdcRestrictions outboxCdcRestrictions(OutboxProperties properties, ListableBeanFactory beans) {
        return new CdcRestrictions(properties.cdc(), beans);
    }

    @Bean
    @ConditionalOnOutbox(cdc = ConditionalOnOutbox.Cdc.ON)
    RefreshedProperties outboxCdcRefreshCheck(
            PublishingProperties properties, Environment environment, CdcRestrictions restrictions) {
        return new RefreshedProperties(properties, environment, restrictions::check);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox(value = "publishing.enabled", cdc = ConditionalOnOutbox.Cdc.OFF)
    static class Enabled {

        private final RelaySignal signal = new RelaySignal();

        @Bean
        RefreshedProperties outboxRefreshedProperties(PublishingProperties properties, Environment environment) {
            return new RefreshedProperties(properties, environment, changed -> signal.requestRun());
        }

        @Bean
        CaptureListener outboxAfterCommitTrigger(RefreshedProperties settings, BeanFactory beans) {
            return settings.current().wakesAfterCommit()
                    ? new AfterCommitTrigger(
                            signal, requireNonNullElse(executor(beans, "outboxAfterCommitExecutor"), Runnable::run))
                    : new CaptureListener() {};
        }

        @Bean
        RelayLifecycle outboxRelay(
                OutboxMessageRepository store,
                MessageCodec codec,
                Routes routes,
                RefreshedProperties refreshed,
                ObjectProvider<GroupingKeyGenerator> generator,
                ObjectProvider<OutboxMessagePublisherInterceptor> interceptors,
                ObjectProvider<RelayListener> listeners,
                ObjectProvider<MessageTracer> tracer,
                ObjectProvider<Repairs> repairs,
                ObjectProvider<SharedState> state,
                Ownership ownership,
                OutboxLock lock,
                BeanFactory beans) {
            PublishingProperties settings = refreshed.current();
            RelayClock clock = RelayClock.system();
            FailureLog log = new FailureLog(clock, LogFactory.getLog(Relay.class)::warn);
            Grouping grouping = new Grouping(settings.groupingStrategy(), generator::getIfAvailable);
            Lease lease = new Lease(
                    Utils.getHostname() + "/"
                            + Long.toHexString(UUID.randomUUID().getLeastSignificantBits()),
                    lock,
                    settings.scheduler(),
                    clock);
            Parking parking = new Parking(settings.retry().maxAttempts(), repairs.getIfAvailable());
            Function<Workers, Relay> relays = workers -> new Relay(
                    new RelayParts(
                            store,
                            lease,
                            refreshed::current,
                            grouping.strategy(),
                            new MessageReader(
                                    codec,
                                    new Dispatcher(routes::get, ownership.asNeed()),
                                    grouping,
                                    state.getIfAvailable() != null
                                            ? new Releases(state.getObject())::upTo
                                            : destination -> Instant.MIN),
                            workers,
                            signal,
                            new RelayListeners(
                                    interceptors.orderedStream().toList(),
                                    listeners.orderedStream().toList(),
                                    log),
                            new Backoff(settings, clock),
                            parking,
                            log,
                            clock),
                    routes::disconnect,
                    ownership::mayPublish);
            return new RelayLifecycle(
                    relays,
                    tracer.getIfAvailable(),
                    executor(beans, "outboxExecutorService"),
                    lease,
                    signal,
                    refreshed::current,
                    log,
                    clock);
        }

        private static @Nullable Executor executor(BeanFactory beans, String name) {
            return beans.containsBean(name) ? beans.getBean(name, Executor.class) : null;
        }
    }
}
