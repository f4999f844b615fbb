package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.servers.SqlServer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockAssert;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.cloud.stream.binder.test.OutputDestination;
import org.springframework.cloud.stream.binder.test.TestChannelBinderConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.PlatformTransactionManager;
import tools.jackson.databind.ObjectMapper;

/** When the relay runs, and the beans through which an application takes part. */
class PublishingTests extends EndToEnd {

    private static final String PUBLISHING = "scs-outbox.publishing.";
    private static final String NO_SCHEDULE = PUBLISHING + "scheduler.cron-expression=-";

    @Test
    void pausesAndResumesOnRefresh() {
        String other = newTopic();
        App app = app().with(PUBLISHING + "paused=true", PUBLISHING + "paused-destinations= " + topic + " , unused")
                .start();
        app.commit("out", "0");
        app.commit(other, "0");
        await().during(Duration.ofMillis(500)).until(() -> store().pending() == 2);

        app.refresh(PUBLISHING + "paused", "false");
        awaitValues(other, "0");
        app.commit(other, "1");
        awaitValues(other, "0", "1");
        assertThat(values(topic)).isEmpty();

        assertThat(App.textOf(catchThrowable(() -> app.refresh(PUBLISHING + "batch-size", "0"))))
                .contains(PUBLISHING + "batch-size");
        app.refresh(PUBLISHING + "batch-size", "1");
        app.refresh(PUBLISHING + "paused-destinations", "");
        assertThat(drained(topic)).containsExactly("0");
    }

    @Test
    void aPauseTakesEffectByTheNextPage() {
        AtomicReference<App> app = new AtomicReference<>();
        AtomicBoolean first = new AtomicBoolean(true);
        OutboxMessagePublisherInterceptor pauser = message -> {
            if (first.getAndSet(false)) {
                app.get().refresh(PUBLISHING + "paused", "true");
            }
        };
        app.set(app().with(PUBLISHING + "batch-size=10")
                .bean("pauser", OutboxMessagePublisherInterceptor.class, pauser)
                .start());
        app.get().commitAll("out", numbers(100));
        await().during(Duration.ofMillis(500)).until(() -> !first.get() && store().pending() >= 80);

        app.get().refresh(PUBLISHING + "paused", "false");
        assertThat(drained(topic)).isEqualTo(numbers(100));
    }

    @Test
    void aCommitWakesTheRelayOncePerTransactionWithTheScheduleOff() {
        CountingExecutor executor = new CountingExecutor();
        List<App> apps = List.of(
                app().with(NO_SCHEDULE, PUBLISHING + "after-commit= TRUE ")
                        .bean("outboxAfterCommitExecutor", ExecutorService.class, executor)
                        .start(),
                app().with(NO_SCHEDULE, PUBLISHING + "after-commit=yes").start());
        apps.get(0).begin(() -> apps.get(0).send("out", "rolled back")).close();
        // Each finds the lock with the other, which lingers after its own message.
        for (int i = 0; i < 4; i++) {
            apps.get(i % 2).commit("out", "" + 2 * i, "" + (2 * i + 1));
            assertThat(drained(topic)).isEqualTo(numbers(2 * i + 2));
        }
        assertThat(executor.getTaskCount()).isEqualTo(2);
    }

    @Test
    void followsACronExpressionAndAnInitialDelay() {
        App waiting = app().with(PUBLISHING + "scheduler.initial-delay=PT1H").start();
        waiting.commit("out", "0");
        app().with(NO_SCHEDULE).start();
        await().during(Duration.ofMillis(500)).until(() -> store().pending() == 1);

        app().with(PUBLISHING + "scheduler.fixed-rate=1h", PUBLISHING + "scheduler.cron-expression= * * * * * * ")
                .start();
        awaitPending(0);
        waiting.commit("out", "1");
        assertThat(drained(topic)).isEqualTo(numbers(2));
    }

    @Test
    void interceptorsSeeEachMessageAndCannotCauseAResend(CapturedOutput log) {
        List<OutboxMessage> seen = new CopyOnWriteArrayList<>();
        OutboxMessagePublisherInterceptor failing = message -> {
            throw new IllegalArgumentException("hunter2");
        };
        App app = app().bean("failing", OutboxMessagePublisherInterceptor.class, failing)
                .bean("outboxPublishingWitness", OutboxMessagePublisherInterceptor.class, seen::add)
                .start();
        app.commit(
                "out",
                MessageBuilder.withPayload("0".getBytes(UTF_8))
                        .setHeader("n", 5L)
                        .build());

        assertThat(drained(topic)).containsExactly("0");
        assertThat(seen).singleElement().satisfies(message -> {
            assertThat(message.getId()).hasToString(header(records(topic).get(0), "scs-outbox-id"));
            assertThat(List.of(message.getBindingName(), message.getDestination()))
                    .containsExactly("out", topic);
            assertThat(message.getHeaders()).containsEntry("n", 5L);
            assertThat(message.getPayload()).isEqualTo("0".getBytes(UTF_8));
        });
        assertThat(log.getAll()).contains("IllegalArgumentException").doesNotContain("hunter2");
    }

    static class NamedBeans {

        @Bean
        ExecutorService outboxExecutorService() {
            return new CountingExecutor();
        }

        @Bean
        @ConfigurationProperties("relay")
        DataSourceProperties outboxPublishingDataSourceProperties() {
            return new DataSourceProperties();
        }

        @Bean
        DataSource outboxPublishingDataSource(
                @Qualifier("outboxPublishingDataSourceProperties") DataSourceProperties properties) {
            return properties.initializeDataSourceBuilder().build();
        }
    }

    @Test
    void usesTheNamedPoolAndOneThreadWithoutDisplacingBootsOwn() {
        App app = withRelayPool((SqlStore) store())
                .with(
                        "spring.datasource.hikari.maximum-pool-size=1",
                        "stream.bindings.out.producer.error-channel-enabled=true",
                        PUBLISHING + "grouping-strategy=kafka_message_key",
                        PUBLISHING + "paused=true")
                .start();
        app.commitAll(
                "out", numbers(50).stream().map(number -> keyed(number, number)).toList());
        app.commit(newTopic(), "other");
        // This takes the application's only connection.
        try (OpenTransaction ignored = app.begin(() -> app.send("out", "rolled back"))) {
            app.refresh(PUBLISHING + "paused", "false");
            assertThat(drained(topic)).containsExactlyInAnyOrderElementsOf(numbers(50));
        }

        assertThat(app.bean(DataSource.class)).isNotSameAs(app.context().getBean("outboxPublishingDataSource"));
        assertThat(app.context().containsBean("applicationTaskExecutor"))
                .isEqualTo(app().start().context().containsBean("applicationTaskExecutor"));
        assertThat(app.context()
                        .getBean("outboxExecutorService", CountingExecutor.class)
                        .getTaskCount())
                .isGreaterThan(1);
    }

    @Test
    void aPoolOnAnotherDatabaseFailsStartUp() {
        SqlStore other = SqlStore.on(SqlServer.POSTGRESQL);
        App.Builder withTables = app();
        other.configure(withTables);
        withTables.start().close();

        assertThat(withRelayPool(other).failure()).contains("outboxPublishingDataSource", "same writable database");
    }

    @Test
    void leavesTheApplicationsInfrastructureAsItWas() {
        App with = app().start();
        App without = app().with("scs-outbox.enabled=off").start();

        assertThat(without.context().getBeanNamesForType(Outboxes.class)).isEmpty();
        for (Class<?> type : List.of(
                Executor.class,
                TaskScheduler.class,
                PlatformTransactionManager.class,
                ObjectMapper.class,
                LockProvider.class,
                DataSource.class,
                JdbcTemplate.class,
                Supplier.class,
                Function.class)) {
            assertThat(with.context().getBeanNamesForType(type))
                    .containsExactlyInAnyOrder(without.context().getBeanNamesForType(type));
        }
    }

    @EnableScheduling
    @EnableSchedulerLock(defaultLockAtMostFor = "1m")
    static class Jobs {
        final AtomicInteger runs = new AtomicInteger();

        @Bean
        LockProvider lockProvider(JdbcTemplate jdbc) {
            return new JdbcTemplateLockProvider(jdbc);
        }

        @Bean
        Job job() {
            return new Job(runs);
        }
    }

    static class Job {
        private final AtomicInteger runs;

        Job(AtomicInteger runs) {
            this.runs = runs;
        }

        @Scheduled(fixedDelay = 20)
        @SchedulerLock(name = "job")
        public void run() {
            LockAssert.assertLocked();
            runs.incrementAndGet();
        }
    }

    @Test
    void theApplicationsOwnLockedJobsKeepWorking() {
        store().createAsOriginal();
        App app = app().source(Jobs.class).start();
        app.commit("out", "0");
        assertThat(drained(topic)).containsExactly("0");
        int before = app.bean(Jobs.class).runs.get();
        await().until(() -> app.bean(Jobs.class).runs.get() > before + 2);
        assertThat(app.bean(JdbcTemplate.class).queryForList("SELECT name FROM shedlock", String.class))
                .containsExactlyInAnyOrder("job", "outboxPublishingTask");
    }

    @Test
    void obeysTheApplicationsLockProvider() {
        AtomicBoolean granted = new AtomicBoolean();
        List<LockConfiguration> requests = new CopyOnWriteArrayList<>();
        LockProvider provider = request -> {
            requests.add(request);
            return granted.get() ? Optional.of(() -> {}) : Optional.empty();
        };
        app().with(PUBLISHING + "scheduler.task-name=mine", PUBLISHING + "scheduler.lock-at-most-for=PT7M")
                .bean("lockProvider", LockProvider.class, provider)
                .start()
                .commit("out", "0");
        await().until(() -> requests.size() > 2);
        assertThat(store().pending()).isOne();

        granted.set(true);
        assertThat(drained(topic)).containsExactly("0");
        assertThat(requests)
                .allMatch(request -> request.getName().equals("mine")
                        && request.getLockAtMostFor().toMinutes() == 7);
    }

    @Test
    void renewsItsLeaseAndStopsWhenAnotherInstanceTakesTheLock(CapturedOutput log) {
        Semaphore turns = new Semaphore(0);
        closing(() -> turns.release(1000));
        JdbcTemplate jdbc = ((SqlStore) store()).jdbc();
        App app = app().with(PUBLISHING + "scheduler.lease=2s", PUBLISHING + "batch-size=1")
                .bean("slow", OutboxMessagePublisherInterceptor.class, message -> turns.acquireUninterruptibly())
                .start();
        app.commitAll("out", numbers(10));
        await().until(() -> !jdbc.queryForList(
                        "SELECT 1 FROM shedlock WHERE lock_until > locked_at + interval '3 seconds'")
                .isEmpty());

        jdbc.update("UPDATE shedlock SET locked_by = 'another', lock_until = lock_until + interval '1 day'");
        await().during(Duration.ofSeconds(2)).until(() -> values(topic).size() <= 2);
        turns.release(1000);
        await().until(() -> log.getAll().contains("lost its lock"));
        await().during(Duration.ofMillis(500)).until(() -> values(topic).size() <= 2);
        assertThat(jdbc.queryForObject("SELECT lock_until > now() + interval '1 hour' FROM shedlock", Boolean.class))
                .isTrue();

        store().deleteLock();
        assertThat(drained(topic).stream().distinct()).isEqualTo(numbers(10));
    }

    @Test
    void aShutdownInMidDrainRepeatsNothingAndReleasesTheLock() {
        app().captureOnly().start().commitAll("out", numbers(4000));
        CompletableFuture<Void> draining = new CompletableFuture<>();
        App first = app().with(PUBLISHING + "batch-size=5", PUBLISHING + "scheduler.lease=4m")
                .bean("witness", OutboxMessagePublisherInterceptor.class, message -> draining.complete(null))
                .start();
        draining.join();
        first.close();
        assertThat(store().pending()).isPositive();

        app().start();
        assertThat(drained(topic)).isEqualTo(numbers(4000));
    }

    @Test
    void publishesThroughTheTestBinder() {
        App app = app().source(TestChannelBinderConfiguration.class).start();
        app.commit("out", "0");

        Message<byte[]> received = app.bean(OutputDestination.class).receive(60_000, topic);
        assertThat(received.getPayload()).asString(UTF_8).isEqualTo("0");
        assertThat(received.getHeaders()).containsEntry("scs-outbox-destination", topic);
        awaitPending(0);
    }

    private App.Builder withRelayPool(SqlStore store) {
        return app().source(NamedBeans.class)
                .with(
                        "relay.url=" + store.database().url(),
                        "relay.username=" + store.database().username());
    }

    static final class CountingExecutor extends ThreadPoolExecutor {

        CountingExecutor() {
            super(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
        }
    }

    @Test
    void backingOutByTheManualsStepsStrandsNothing() {
        app().captureOnly().start().commitAll("out", numbers(3));

        try (App draining =
                app().with("scs-outbox.bindings.exclusions=regex:.*").start()) {
            await().until(() -> draining.bean(OutboxOperations.class).status().pending() == 0);
            draining.send("out", "3");
        }
        app().with("scs-outbox.enabled=false").start().send("out", "4");

        awaitValues(topic, "0", "1", "2", "3", "4");
    }
}
