package dev.scsoutbox.publish;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.binder.Routes;
import dev.scsoutbox.config.ConditionalOnOutbox;
import dev.scsoutbox.config.OutboxConfigurationException;
import dev.scsoutbox.serialization.MessageCodec;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Function;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.support.Utils;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Wires the relay. */
@AutoConfiguration
@ConditionalOnOutbox
@EnableConfigurationProperties(PublishingProperties.class)
public final class OutboxPublishingAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox("publishing.enabled")
    static class Enabled {

        private final RelaySignal signal = new RelaySignal();

        @Bean
        RefreshedProperties outboxRefreshedProperties(PublishingProperties properties, Environment environment) {
            return new RefreshedProperties(properties, environment, signal);
        }

        @Bean
        @ConditionalOnOutbox(value = "publishing.after-commit", byDefault = false)
        AfterCommitTrigger outboxAfterCommitTrigger(BeanFactory beans) {
            return new AfterCommitTrigger(
                    signal, requireNonNullElse(executor(beans, "outboxAfterCommitExecutor"), Runnable::run));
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
                ObjectProvider<LockProvider> lockProvider,
                BeanFactory beans) {
            PublishingProperties settings = refreshed.current();
            RelayClock clock = RelayClock.system();
            FailureLog log = new FailureLog(clock, LogFactory.getLog(Relay.class)::warn);
            Grouping grouping = new Grouping(settings.groupingStrategy(), generator::getIfAvailable);
            Lease lease = new Lease(lockProvider.getIfUnique(() -> lockProviderOf(store)), settings.scheduler(), clock);
            Function<Executor, Relay> relays = executor -> new Relay(
                    new RelayParts(
                            store,
                            new Claim(Utils.getHostname() + "/" + UUID.randomUUID()),
                            refreshed::current,
                            grouping.strategy(),
                            new MessageReader(codec, routes::get, grouping),
                            new ParallelPublisher(executor, lease::isValid, clock, signal::wake),
                            new RelayListeners(
                                    interceptors.orderedStream().toList(),
                                    listeners.orderedStream().toList(),
                                    log),
                            new Backoff(settings.retry(), clock),
                            log,
                            clock),
                    lease,
                    signal,
                    routes::disconnect);
            return new RelayLifecycle(
                    relays, executor(beans, "outboxExecutorService"), lease, signal, settings, log, clock);
        }

        private static @Nullable Executor executor(BeanFactory beans, String name) {
            return beans.containsBean(name) ? beans.getBean(name, Executor.class) : null;
        }

        private static LockProvider lockProviderOf(OutboxMessageRepository store) {
            return store.lockProvider()
                    .orElseThrow(() -> new OutboxConfigurationException(
                            "The outbox's store has no lock of its own.", "Define one ShedLock LockProvider bean."));
        }
    }
}
