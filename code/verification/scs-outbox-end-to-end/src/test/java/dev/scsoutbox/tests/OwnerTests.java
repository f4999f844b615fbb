package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.inbox.Inbox;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;

/** Services that share a schema. */
@ParameterizedClass
@ValueSource(strings = {"postgresql", "mongodb"})
class OwnerTests extends EndToEnd {

    private final String server;

    OwnerTests(String server) {
        this.server = server;
    }

    @Override
    Store newStore() {
        return Store.on(server);
    }

    private App.Builder service(String name) {
        return appWithDefaults()
                .with("spring.application.name=" + name, "scs-outbox.publishing.scheduler.fixed-rate=50");
    }

    @Test
    void theFirstToSendOwnsTheOutboxAndAnotherSenderIsRefused() {
        App billing = service("billing").start();
        App orders = service("orders").start();

        orders.commit(topic, "0");

        assertThatThrownBy(() -> billing.commit(topic, "refused"))
                .hasMessageContainingAll("belongs to \"orders\"", "table of its own", "scs-outbox.owner");
        assertThat(service("billing").binding("out", topic).failure()).contains("belongs to \"orders\"");
        service("billing").binding("out", topic).captureOnly().start().commit("out", "1");
        orders.close();
        service("renamed").with("scs-outbox.owner= Orders ").start().commit(topic, "2");
        assertThat(drained(topic)).isEqualTo(numbers(3));
    }

    @Test
    void aServiceThatOnlyConsumesLeavesTheOutboxAlone(CapturedOutput log) {
        service("orders").binding("out", topic).captureOnly().start().commit("out", "0");
        App consumer = service("stock").with("scs-outbox.inbox.enabled=true").start();
        await().until(() -> log.getAll().contains("has messages and no owner"));

        App orders = service("orders-worker").binding("out", topic).start();
        awaitValues(topic, "0");
        awaitPending(0);
        orders.refresh("scs-outbox.publishing.paused", "true");
        orders.commit("out", "1");

        await().during(Duration.ofMillis(500)).until(() -> store().pending() == 1);
        assertThatThrownBy(() -> consumer.bean(OutboxOperations.class).pause("*"))
                .hasMessageContaining("belongs to orders-worker");
        assertThat(consumer.bean(OutboxOperations.class).status().pending()).isZero();
        assertThat(consumer.bean(Inbox.class).once("stock", "id", () -> {})).isTrue();
    }

    @Test
    void aTableOfItsOwnIsTheWholeCure(CapturedOutput log) {
        Semaphore stuck = new Semaphore(0);
        App orders = service("orders")
                .bean("slow", OutboxMessagePublisherInterceptor.class, message -> stuck.acquireUninterruptibly())
                .start();
        closing(stuck::release);
        orders.commit(topic, "keeps the lock");
        await().until(stuck::hasQueuedThreads);
        String other = newTopic();

        service("billing")
                .with("scs-outbox.jdbc.table-name=billing_outbox", "scs-outbox.mongodb.collection-name=billing_outbox")
                .start()
                .commit(other, "0");

        awaitValues(other, "0");
        assertThat(log).doesNotContain("has no name");
        appWithDefaults().start();
        assertThat(log).contains("The application has no name");
    }

    @Test
    void anOutboxThatHasBeenPublishedFromKeepsItsLocksName() {
        List<String> locks = new CopyOnWriteArrayList<>();
        App.Builder builder = service("billing")
                .with("scs-outbox.jdbc.table-name=billing_outbox", "scs-outbox.mongodb.collection-name=billing_outbox")
                .bean(
                        "locks",
                        LockProvider.class,
                        request -> Optional.<SimpleLock>of(() -> {}).filter(lock -> locks.add(request.getName())));
        builder.captureOnly().start().repository().claim("a relay of release 0.1");

        builder.with("scs-outbox.publishing.enabled=true").start().commit(topic, "0");

        awaitValues(topic, "0");
        assertThat(locks).containsOnly("outboxPublishingTask");
    }
}
