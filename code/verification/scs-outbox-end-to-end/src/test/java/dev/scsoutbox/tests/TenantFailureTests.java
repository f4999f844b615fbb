package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Tenants;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.servers.Loopback;
import dev.scsoutbox.servers.SqlServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.javacrumbs.shedlock.core.LockProvider;
import org.junit.jupiter.api.Test;

/** One tenant's trouble is no other's, and neither is one instance's load. */
class TenantFailureTests extends EndToEnd {

    private App.Builder tenants(List<String> urls) {
        return Tenants.configure(app(), urls);
    }

    private static String newUrl() {
        return SqlStore.on(SqlServer.POSTGRESQL).database().url();
    }

    private static void commit(App app, int tenant, String destination, String text) {
        Tenants.runAs(tenant, () -> app.commit(destination, text));
    }

    /** There are more frozen databases than there are threads for the calls of healthy ones. */
    @Test
    void aDatabaseThatIsDownSlowOrFrozenDelaysNoOtherAndHealthNamesIt() {
        Proxy early = closing(store().newProxy());
        Proxy late = closing(store().newProxy());
        Proxy slow = closing(store().newProxy());
        List<String> urls = new ArrayList<>(List.of(
                // The driver would give up waiting for an answer about TLS after five seconds.
                early.inFrontOf(newUrl()) + "?sslmode=disable",
                newUrl(),
                late.inFrontOf(newUrl()),
                slow.inFrontOf(newUrl()),
                "jdbc:postgresql://" + Loopback.HOST + ":" + Loopback.freePort() + "/down"));
        IntStream.range(0, 12).forEach(number -> urls.add(urls.get(0) + "&ApplicationName=" + number));
        early.freeze(true);
        App app = tenants(urls)
                .withActuator()
                .with(
                        "management.endpoint.health.show-details=always",
                        "scs-outbox.publishing.scheduler.lease=2s",
                        "management.health.db.enabled=false",
                        "spring.sql.init.mode=never")
                .start();
        closing(() -> Stream.of(early, late).forEach(proxy -> proxy.freeze(false)));
        String other = newTopic();
        IntStream.rangeClosed(2, 3).forEach(tenant -> commit(app, tenant, other, "before"));
        awaitValues(other, "before", "before");

        late.freeze(true);
        slow.delay(Duration.ofMillis(300));
        CompletableFuture<Void> slowly = CompletableFuture.runAsync(() -> commit(app, 3, other, "slowly"));
        int sent = 0;
        for (String health = "";
                !health.contains("\"t2\"") || !slowly.isDone();
                health = app.get("/actuator/health").getBody()) {
            commit(app, 1, "out", String.valueOf(sent++));
            List<String> expected = numbers(sent);
            await().untilAsserted(() -> assertThat(values(topic)).isEqualTo(expected));
        }

        assertThat(app.get("/actuator/health").getBody())
                .contains(
                        "DEGRADED", "\"t0\":\"Its database has not answered yet", "\"t4\":\"java.net.ConnectException")
                .doesNotContain("\"t1\"");
        slow.delay(Duration.ZERO);
        Stream.of(early, late).forEach(proxy -> proxy.freeze(false));
        IntStream.of(0, 2).forEach(tenant -> commit(app, tenant, other, "after"));
        await().untilAsserted(() ->
                assertThat(values(other)).containsExactlyInAnyOrder("before", "before", "slowly", "after", "after"));
    }

    @Test
    void leasesSpreadOverTheInstancesWithNoDuplicate() {
        int count = 6;
        App.Builder builder = tenants(
                        Stream.generate(TenantFailureTests::newUrl).limit(count).toList())
                .with(
                        "scs-outbox.publishing.after-commit=true",
                        "scs-outbox.publishing.scheduler.fixed-rate=500",
                        "scs-outbox.publishing.scheduler.lease=4s");
        App first = builder.start();
        AtomicInteger sent = new AtomicInteger();
        Runnable traffic = () -> IntStream.range(0, count)
                .forEach(tenant -> commit(first, tenant, "out", String.valueOf(sent.getAndIncrement())));
        await().until(() -> {
            traffic.run();
            return leases(first) == count;
        });

        App second = builder.start();

        await().until(() -> {
            traffic.run();
            return leases(first) == count / 2 && leases(second) == count / 2;
        });
        await().until(() -> values(topic).size() >= sent.get());
        assertThat(values(topic).stream()
                        .map(Integer::valueOf)
                        .collect(Collectors.groupingBy(number -> number % count))
                        .values())
                .allSatisfy(numbers ->
                        assertThat(numbers).isSorted().doesNotHaveDuplicates().hasSize(sent.get() / count));
    }

    @Test
    void theApplicationsOwnLockProviderGivesEachOutboxALock() {
        Set<String> locks = ConcurrentHashMap.newKeySet();
        App app = tenants(List.of(newUrl(), newUrl()))
                .bean("locks", LockProvider.class, request -> {
                    locks.add(request.getName());
                    return Optional.of(() -> {});
                })
                .start();

        IntStream.range(0, 2).forEach(tenant -> commit(app, tenant, "out", "x"));

        awaitValues(topic, "x", "x");
        assertThat(locks).hasSize(2).contains("outboxPublishingTask");
    }

    private static long leases(App app) {
        return app.bean(Outboxes.class).all().stream()
                .filter(app.bean(LocalRelay.class)::isActive)
                .count();
    }
}
