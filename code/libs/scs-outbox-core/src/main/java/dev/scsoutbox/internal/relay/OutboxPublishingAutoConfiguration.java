package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.capture.CaptureListener;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.internal.trace.MessageTracer;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.util.concurrent.Executor;
import net.javacrumbs.shedlock.core.LockProvider;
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

    @Bean
    PerOutbox<OutboxLock> outboxLocks(ObjectProvider<LockProvider> custom, PublishingProperties settings) {
        return new PerOutbox<>(outbox ->
                Locks.of(outbox, custom.getIfUnique(), settings.scheduler().taskName()));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox(value = "publishing.enabled", unless = "cdc.enabled")
    static class Enabled {

        @Bean
        RefreshedProperties outboxRefreshedProperties(PublishingProperties properties, Environment environment) {
            return new RefreshedProperties(properties, environment);
        }

        @Bean
        CaptureListener outboxAfterCommitTrigger(RefreshedProperties settings, Relays relays, BeanFactory beans) {
            return settings.current().wakesAfterCommit()
                    ? new AfterCommitTrigger(
                            relays, requireNonNullElse(executor(beans, "outboxAfterCommitExecutor"), Runnable::run))
                    : new CaptureListener() {};
        }

        @Bean
        Relays outboxRelay(
                Outboxes outboxes,
                PerOutbox<OutboxLock> locks,
                MessageCodec codec,
                Routes routes,
                RefreshedProperties settings,
                ObjectProvider<GroupingKeyGenerator> generator,
                ObjectProvider<OutboxMessagePublisherInterceptor> interceptors,
                ObjectProvider<RelayListener> listeners,
                ObjectProvider<MessageTracer> tracer,
                Background background,
                BeanFactory beans) {
            RelayFactory factory = new RelayFactory(
                    settings::current,
                    locks,
                    codec,
                    routes,
                    new Grouping(settings.current().groupingStrategy(), generator::getIfAvailable),
                    interceptors.orderedStream().toList(),
                    listeners.orderedStream().toList(),
                    Workers.on(background, executor(beans, "outboxExecutorService"), tracer.getIfAvailable()),
                    background);
            Relays relays = new Relays(outboxes, factory, settings::current, background);
            settings.onChange(changed -> outboxes.all().forEach(relays::wake));
            return relays;
        }

        private static @Nullable Executor executor(BeanFactory beans, String name) {
            return beans.containsBean(name) ? beans.getBean(name, Executor.class) : null;
        }
    }
}
