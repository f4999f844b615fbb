package dev.scsoutbox.tests;

import static dev.scsoutbox.tests.TenantExamples.TENANT;
import static dev.scsoutbox.tests.TenantExamples.as;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoDatabase;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OperationException;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.Replay;
import dev.scsoutbox.servers.ConnectCluster;
import dev.scsoutbox.servers.MongoServer;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.servers.Workspace;
import dev.scsoutbox.test.OutboxTester;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.http.MediaType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Each way to have an outbox in several databases. The tenants are main, acme and zeta. */
class OutboxesTests extends EndToEnd {

    private static final List<String> TENANTS = List.of("main", "acme", "zeta");

    enum SetUp {
        ROUTER,
        HIBERNATE,
        MONGODB
    }

    private final Map<String, Store> stores = new TreeMap<>();
    private final Map<String, DataSource> pools = new ConcurrentHashMap<>();
    private final Map<String, MongoDatabaseFactory> factories = new ConcurrentHashMap<>();

    private void add(String tenant, Store store) {
        stores.put(tenant, store);
        if (store instanceof SqlStore sql) {
            pools.put(tenant, sql.jdbc().getDataSource());
        } else {
            factories.put(
                    tenant,
                    new SimpleMongoClientDatabaseFactory(
                            MongoServer.shared().client(),
                            ((MongoStore) store).database().getName()));
        }
    }

    private App.Builder tenants(SetUp setUp) {
        TENANTS.forEach(tenant -> add(tenant, Store.on(setUp == SetUp.MONGODB ? "mongodb" : "postgresql")));
        App.Builder app =
                app(stores.get("main")).bean("pools", TenantExamples.Pools.class, new TenantExamples.Pools(pools));
        return switch (setUp) {
            case ROUTER -> app.source(TenantExamples.Routing.class);
            case HIBERNATE ->
                app.using(Technology.JPA)
                        .source(TenantExamples.InHibernate.class)
                        .source(TenantExamples.Listed.class);
            case MONGODB ->
                app.source(TenantExamples.ListedInMongo.class)
                        .bean("factories", TenantExamples.Factories.class, new TenantExamples.Factories(factories))
                        .bean(
                                "factory",
                                MongoDatabaseFactory.class,
                                new SimpleMongoClientDatabaseFactory(
                                        MongoServer.shared().client(), "unused") {
                                    @Override
                                    public MongoDatabase getMongoDatabase() {
                                        return factories
                                                .getOrDefault(String.valueOf(TENANT.get()), factories.get("main"))
                                                .getMongoDatabase();
                                    }
                                });
        };
    }

    private List<String> valuesOf(String tenant) {
        return values(topic).stream()
                .filter(value -> value.startsWith(tenant))
                .map(value -> value.substring(tenant.length()))
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void eachTenantsMessagesStayInItsDatabaseAndKeepTheirOrder(SetUp setUp) {
        App app = tenants(setUp)
                .with("scs-outbox.publishing.paused=true", "scs-outbox.publishing.archive.enabled=true")
                .start();

        for (String number : numbers(5)) {
            TENANTS.forEach(tenant -> as(tenant, () -> app.commit("out", tenant + number)));
        }
        as(
                "acme",
                () -> app.transactions().executeWithoutResult(status -> {
                    app.send("out", "acme, rolled back");
                    status.setRollbackOnly();
                }));
        // The tenant is gone again by the time of the commit.
        as(
                "acme",
                () -> app.inTransaction(() -> {
                    app.send("out", "acme5");
                    TENANT.remove();
                }));
        as("acme", () -> app.inTransaction(() -> TransactionTests.afterCommit(() -> app.send("out", "acme6"))));

        assertThat(stores.values()).map(Store::pending).containsExactly(7L, 5L, 5L);
        app.refresh("scs-outbox.publishing.paused", "false");
        await().until(() -> stores.values().stream().allMatch(store -> store.pending() == 0));
        assertThat(TENANTS).map(this::valuesOf).containsExactly(numbers(5), numbers(7), numbers(5));
        stores.forEach((tenant, store) -> assertThat(store.archive().values())
                .hasSize(valuesOf(tenant).size())
                .allSatisfy(row ->
                        assertThat((byte[]) row.get("payload")).asString(UTF_8).startsWith(tenant)));
        if (setUp == SetUp.MONGODB) {
            return;
        }
        assertThatThrownBy(() -> as(
                        "acme",
                        () -> app.inTransaction(() -> {
                            app.send("out", "acme, with a stranger");
                            as("zeta", () -> app.send("out", "zeta, in acme's transaction"));
                        })))
                .hasMessageContaining("Set the tenant before the transaction begins");
    }

    @ParameterizedTest
    @EnumSource(names = {"HIBERNATE", "MONGODB"})
    void tenantsComeAndGo(SetUp setUp) {
        App app = tenants(setUp).start();
        assertThatThrownBy(() -> as("late", () -> app.commit("out", "unknown")))
                .hasMessageContaining("The tenant \"late\" has no outbox");
        assertThatThrownBy(() -> app.commit("out", "nobody's")).hasMessageContaining("no tenant");

        add("late", Store.on(setUp == SetUp.MONGODB ? "mongodb" : "postgresql"));
        as("late", () -> app.commit("out", "0"));
        awaitValues(topic, "0");

        Stream.of(pools, factories).forEach(listed -> listed.remove("acme"));
        await().untilAsserted(() ->
                assertThat(app.bean(OutboxOperations.class).outboxes()).containsExactly("late", "main", "zeta"));
        assertThatThrownBy(() -> as("acme", () -> app.commit("out", "gone"))).hasMessageContaining("has no outbox");
    }

    @ParameterizedTest
    @EnumSource
    void theInboxFollowsTheTenant(SetUp setUp) {
        String input = newTopic();
        App.Builder builder = tenants(setUp)
                .source(InboxTests.Stock.class)
                .binding("reserve-in-0", input)
                .binding("reserve-out-0", topic)
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "spring.cloud.function.definition=reserve",
                        "stream.bindings.reserve-in-0.group=g",
                        "scs-outbox.publishing.paused=true");
        assertThat(builder.failure()).contains("Define a dev.scsoutbox.inbox.TenantSelector bean");
        App app = builder.source(TenantExamples.Selecting.class).start();

        Stream.of("acme", "acme", "zeta").forEach(tenant -> TenantTests.produce(input, tenant, "the same id"));

        await().untilAsserted(
                        () -> assertThat(stores.values()).map(Store::pending).containsExactly(1L, 0L, 1L));
        assertThat(stores.values()).map(OutboxesTests::ids).containsExactly(1L, 0L, 1L);
        app.close();
        builder.with("scs-outbox.inbox.retention=1s", "scs-outbox.publishing.paused=false")
                .start();
        await().untilAsserted(() ->
                assertThat(stores.values()).map(OutboxesTests::ids).containsOnly(0L));
        await().untilAsserted(() -> assertThat(values(topic)).containsExactlyInAnyOrder("acme", "zeta"));
    }

    private static long ids(Store store) {
        return store instanceof SqlStore sql
                ? sql.count("SCS_INBOX")
                : ((MongoStore) store).database().getCollection("SCS_INBOX").countDocuments();
    }

    @Test
    void aSendJoinsTheInnermostTransactionThatHasAnOutbox() {
        SqlStore orders = SqlStore.on(SqlServer.POSTGRESQL);
        SqlStore billing = SqlStore.on(SqlServer.MARIADB);
        JdbcTransactionManager none =
                new JdbcTransactionManager(SqlServer.H2.newDatabase().jdbc().getDataSource());
        App.Builder builder = app(orders)
                .source(TenantExamples.SeveralManagers.class)
                .bean("orders", DataSource.class, orders.jdbc().getDataSource())
                .bean("billing", DataSource.class, billing.jdbc().getDataSource())
                .bean("none", JdbcTransactionManager.class, none)
                .with("scs-outbox.publishing.paused=true");
        assertThat(builder.with("scs-outbox.jdbc.data-sources=orders,biling").failure())
                .contains("names of DataSource beans");
        App app = builder.with("scs-outbox.jdbc.data-sources= Orders , billing").start();
        TransactionTemplate inner =
                new TransactionTemplate(app.context().getBean("billingTransactions", PlatformTransactionManager.class));

        app.inTransaction(() -> {
            app.send("out", "orders0");
            inner.executeWithoutResult(status -> app.send("out", "billing0"));
            inner.executeWithoutResult(status -> {
                app.send("out", "billing, rolled back");
                status.setRollbackOnly();
            });
            new TransactionTemplate(none).executeWithoutResult(status -> app.send("out", "orders1"));
        });
        app.transactions().executeWithoutResult(outer -> {
            inner.executeWithoutResult(status -> app.send("out", "billing1"));
            new TransactionTemplate(new JdbcTransactionManager(app.context().getBean("billing", DataSource.class)))
                    .executeWithoutResult(status -> app.send("out", "billing2"));
            app.send("out", "orders, rolled back");
            outer.setRollbackOnly();
        });

        TransactionTests.assertRefused(
                app,
                "another DataSource",
                send -> new TransactionTemplate(none).executeWithoutResult(status -> send.run()));
        assertThat(List.of(orders.pending(), billing.pending())).containsExactly(2L, 3L);
        app.refresh("scs-outbox.publishing.paused", "false");
        await().untilAsserted(() ->
                assertThat(List.of(valuesOf("orders"), valuesOf("billing"))).containsExactly(numbers(2), numbers(3)));
    }

    @Test
    void operationsAndMetersKnowWhichOutbox() {
        KAFKA.createTopic(topic, 1, Map.of("max.message.bytes", "2000"));
        App app = tenants(SetUp.ROUTER)
                .withActuator()
                .with(
                        "scs-outbox.metrics.enabled=true",
                        "scs-outbox.publishing.archive.enabled=true",
                        "management.endpoint.outbox.access=unrestricted")
                .start();
        OutboxOperations all = app.bean(OutboxOperations.class);

        assertThat(app.http()
                        .post()
                        .uri("/actuator/outbox/pause")
                        .contentType(MediaType.APPLICATION_JSON)
                        .body(Map.of("outbox", "zeta", "destination", "*"))
                        .retrieve()
                        .body(String.class))
                .contains("\"count\":1");
        as("zeta", () -> app.commit("out", "zeta0"));
        as("acme", () -> app.commit("out", "x".repeat(3000), "acme0"));
        as("main", () -> app.commit("out", "main0"));
        String held = await().until(() -> all.of("acme").held(ListRequest.FIRST), list -> !list.isEmpty())
                .get(0)
                .id();
        assertThatThrownBy(() -> all.of("main").park(held, "elsewhere")).isInstanceOf(OperationException.class);
        all.of("acme").park(held, "too large");
        await().until(() -> stores.get("acme").pending() + stores.get("main").pending() == 0);
        all.of("acme").replay(new Replay(topic, Instant.EPOCH, Instant.now().plusSeconds(60), true, null, false));

        await().untilAsserted(() -> assertThat(values(topic)).containsExactlyInAnyOrder("main0", "acme0", "acme0"));
        assertThat(app.get("/actuator/outbox").getBody()).contains("outbox must be given");
        assertThat(app.get("/actuator/outbox/dead-letters?outbox=acme").getBody())
                .contains(held);
        assertThat(app.get("/actuator/outbox/dead-letters?outbox=main").getBody())
                .isEqualTo("[]");
        assertThat(app.get("/actuator/outbox/outboxes").getBody())
                .containsSubsequence("acme", "main", "zeta", "\"allPaused\":true");
        await().untilAsserted(() -> assertThat(app.get("/actuator/prometheus").getBody())
                .contains(
                        "outbox_messages_pending{outbox=\"zeta\"} 1.0",
                        "outbox_messages_dead{outbox=\"acme\"} 1.0",
                        "outbox_publishing_messages_total{outbox=\"acme\"} 2.0",
                        "outbox_publishing_messages_total{outbox=\"main\"} 1.0"));
    }

    @Test
    void theTestKitKnowsWhichOutbox() throws ClassNotFoundException {
        App app = tenants(SetUp.ROUTER)
                .source(Class.forName("dev.scsoutbox.test.OutboxTestAutoConfiguration"))
                .with("scs-outbox.publishing.scheduler.cron-expression=-")
                .start();
        OutboxTester tester = app.bean(OutboxTester.class);
        as("zeta", () -> app.commit("out", "zeta0"));

        as(
                "acme",
                () -> app.inTransaction(() -> {
                    app.send("out", "acme0");
                    assertThat(tester.of("acme").payloads("out", byte[].class))
                            .containsExactly("acme0".getBytes(UTF_8));
                    assertThat(tester.pending("out")).hasSize(2);
                }));
        tester.publishAllTwice();
        as("main", () -> app.commit("out", "erased"));
        tester.reset();

        assertThat(values(topic)).containsExactlyInAnyOrder("acme0", "acme0", "zeta0", "zeta0");
        assertThat(stores.values()).map(Store::pending).containsOnly(0L);
    }

    @Test
    void underCdcEachOutboxHasItsSlotAndConnector() {
        App app = tenants(SetUp.ROUTER)
                .with("scs-outbox.cdc.enabled=true", "scs-outbox.cdc.slot-name=shop")
                .start();
        KAFKA.ensureTopic("scs-outbox-markers", 1);
        ConnectCluster connect =
                closing(new ConnectCluster(KAFKA, Workspace.QUICK_START)).startWorkers(1);
        List<String> slots = TENANTS.stream()
                .map(tenant -> app.bean(OutboxOperations.class)
                        .of(tenant)
                        .status()
                        .cdc()
                        .name())
                .toList();
        assertThat(slots).containsExactly("shop", "shop_acme", "shop_zeta");

        IntStream.range(0, 2)
                .forEach(index -> connect.createForOutbox(
                        slots.get(index), ((SqlStore) stores.get(TENANTS.get(index))).database()));
        TENANTS.forEach(tenant -> as(tenant, () -> app.commit("out", tenant)));

        await().untilAsserted(
                        () -> assertThat(stores.values()).map(Store::pending).containsExactly(0L, 0L, 1L));
        assertThat(values(topic)).containsExactlyInAnyOrder("main", "acme");
    }
}
