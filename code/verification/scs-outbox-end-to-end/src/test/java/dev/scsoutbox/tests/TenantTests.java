package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoDatabase;
import com.zaxxer.hikari.HikariDataSource;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.MongoServer;
import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.StringUtils;

/** Where a send lands when the application's connection changes with its tenant. */
class TenantTests extends EndToEnd {

    private final ThreadLocal<String> tenant = new ThreadLocal<>();

    @ParameterizedTest
    @EnumSource(SqlServer.class)
    void aSchemaForEachTenantSharesTheOutboxThatWasFoundAtStartUp(SqlServer server) {
        SqlStore store = SqlStore.on(server);
        App.Builder builder = app(store).with("spring.datasource.hikari.maximum-pool-size=1");
        store.jdbc().execute("CREATE SCHEMA acme");
        builder.with("scs-outbox.jdbc.schema=acme").start().close();
        App app = builder.with("scs-outbox.jdbc.schema=").start();

        // The pool's only connection stays in the tenant's schema, so the relay gets it that way too.
        app.inTransaction(() -> {
            app.bean(JdbcTemplate.class)
                    .execute(
                            switch (server) {
                                case POSTGRESQL -> "SET search_path = acme";
                                case H2, HSQLDB -> "SET SCHEMA acme";
                                default -> "USE acme";
                            });
            app.send("out", "0");
        });

        assertThat(store.count("acme.SCS_OUTBOX")).isZero();
        awaitValues(topic, "0");
        await().until(() -> store.pending() == 0);
        assertThat(store.count("acme.SCS_OUTBOX_STATE WHERE KIND <> 'lock'")).isZero();
    }

    @Test
    void aTenantsRoleNeedsOnlyTheGrantsThatTheManualNames() {
        App app = app().start();
        ((SqlStore) store()).jdbc().execute("""
            REVOKE ALL ON SCHEMA public FROM PUBLIC; CREATE ROLE acme;
            GRANT USAGE ON SCHEMA public TO acme; GRANT INSERT ON SCS_OUTBOX TO acme""");

        app.inTransaction(() -> {
            app.bean(JdbcTemplate.class).execute("SET LOCAL ROLE acme; SET LOCAL search_path = acme");
            app.send("out", "0");
        });

        assertThat(drained(topic)).containsExactly("0");
    }

    @Test
    void targetsShareAnOutboxOnlyIfTheyAreOneDatabase() {
        SqlStore own = (SqlStore) store();
        SqlStore replica = SqlStore.on(SqlServer.POSTGRESQL);
        SqlStore forbidden = SqlStore.on(SqlServer.POSTGRESQL);
        // The twin has the same name on another server, and a copy of all that the outbox has stored of itself.
        String name = StringUtils.getFilename(own.database().url());
        SqlDatabase apart =
                closing(SqlServer.POSTGRESQL.startApart("-c fsync=off")).database();
        apart.jdbc().execute("CREATE DATABASE " + name);
        SqlStore twin =
                new SqlStore(new SqlDatabase(SqlServer.POSTGRESQL, apart.url().replace("apart", name), "postgres"));
        for (SqlStore each : List.of(own, twin)) {
            app(each).start().close();
            each.jdbc().update("INSERT INTO SCS_OUTBOX_STATE VALUES ('id', ?, 'equal')", name + "/public.SCS_OUTBOX");
        }
        own.jdbc()
                .execute("ALTER DATABASE %s SET default_transaction_read_only = on; CREATE ROLE guest LOGIN"
                        .formatted(StringUtils.getFilename(replica.database().url())));
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return TransactionSynchronizationManager.isCurrentTransactionReadOnly() ? "replica" : tenant.get();
            }
        };
        router.setDefaultTargetDataSource(own.jdbc().getDataSource());
        router.setTargetDataSources(Map.of(
                "twin",
                twin.jdbc().getDataSource(),
                "replica",
                replica.jdbc().getDataSource(),
                "alias",
                new DriverManagerDataSource(own.database().url() + "?ApplicationName=alias", "postgres", ""),
                "forbidden",
                new DriverManagerDataSource(forbidden.database().url(), "guest", "")));
        router.afterPropertiesSet();
        App app = app().bean("dataSource", DataSource.class, new LazyConnectionDataSourceProxy(router))
                .start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        TransactionTemplate reading = app.transactions();
        reading.setReadOnly(true);

        app.commit("out", "0");
        reading.executeWithoutResult(status -> TransactionTests.afterCommit(() -> app.send("out", "1")));
        tenant.set("alias");
        app.commit("out", "2");
        assertThat(drained(topic)).isEqualTo(numbers(3));
        tenant.set("twin");
        app.commit("out", "3");
        awaitValues(topic, "0", "1", "2", "3");
        tenant.set("forbidden");
        assertThatThrownBy(() -> app.commit("out", "refused"))
                .hasMessageContainingAll("\"forbidden\" is not open", "CREATE TABLE");

        assertThat(operations.outboxes()).containsExactly("default", "forbidden", "twin");
        assertThat(List.of(own, twin))
                .map(each -> each.count("SCS_OUTBOX_STATE WHERE CONTENT = 'equal'"))
                .containsExactly(1L, 0L);
        own.jdbc()
                .execute("ALTER DATABASE %s RESET ALL"
                        .formatted(StringUtils.getFilename(replica.database().url())));
        await().until(() -> operations.outboxes().contains("replica"));
    }

    @Test
    void aRouterWithOnlyAReplicaHasOneOutboxLikeAnyOther() {
        SqlStore own = (SqlStore) store();
        HikariDataSource replica = closing(new HikariDataSource());
        replica.setDataSource(own.jdbc().getDataSource());
        replica.setReadOnly(true);
        App.Builder builder = app().source(TenantExamples.Routing.class)
                .source(InboxTests.Stock.class)
                .binding("reserve-in-0", newTopic())
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "spring.cloud.function.definition=reserve",
                        "stream.bindings.reserve-in-0.group=g")
                .bean(
                        "pools",
                        TenantExamples.Pools.class,
                        new TenantExamples.Pools(Map.of("main", own.jdbc().getDataSource(), "replica", replica)));
        assertThat(builder.with("scs-outbox.jdbc.initialize-schema=never").failure())
                .contains("Run this SQL once");
        App app = builder.with("scs-outbox.jdbc.initialize-schema=always").start();

        app.commit("out", "0");

        assertThat(drained(topic)).containsExactly("0");
        assertThat(app.bean(OutboxOperations.class).status().pending()).isZero();
    }

    @Test
    void theInboxFollowsHibernateIntoATenantsSchemaAndSoDoesRetention() {
        SqlStore own = (SqlStore) store();
        String input = newTopic();
        own.jdbc().execute("CREATE SCHEMA acme");
        app().with("scs-outbox.inbox.enabled=true", "scs-outbox.jdbc.schema=acme")
                .start()
                .close();
        App.Builder builder = app().using(Technology.JPA)
                .source(TenantExamples.InHibernate.class)
                .source(InboxTests.Stock.class)
                .bean(
                        "pools",
                        TenantExamples.Pools.class,
                        new TenantExamples.Pools(Map.of(
                                "main",
                                own.jdbc().getDataSource(),
                                "acme",
                                new DriverManagerDataSource(
                                        own.database().url() + "?currentSchema=acme", "postgres", ""))))
                .binding("reserve-in-0", input)
                .binding("reserve-out-0", topic)
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "spring.cloud.function.definition=reserve",
                        "stream.bindings.reserve-in-0.group=g");
        assertThat(builder.failure()).contains("TenantSelector");
        App app = builder.source(TenantExamples.Selecting.class).start();

        produce(input, "acme", "1");

        awaitValues(topic, "acme");
        assertThat(List.of(own.count("acme.SCS_INBOX"), own.count("public.SCS_INBOX")))
                .containsExactly(1L, 0L);
        app.close();
        own.jdbc().execute("ALTER TABLE acme.SCS_INBOX RENAME RECEIVED_AT TO UNUSABLE_FOR_NOW");
        builder.with("scs-outbox.inbox.retention=1s").start();
        await().until(() -> SqlServer.POSTGRESQL.log().contains("column \"received_at\" does not exist"));
        own.jdbc().execute("ALTER TABLE acme.SCS_INBOX RENAME UNUSABLE_FOR_NOW TO RECEIVED_AT");
        await().until(() -> own.count("acme.SCS_INBOX") == 0);
        own.jdbc().execute("DROP SCHEMA acme CASCADE");
        await().until(() -> own.count("SCS_OUTBOX_STATE WHERE KIND = 'inbox'") == 0);
    }

    /** The record's value is its tenant's name. */
    static void produce(String to, String tenant, String id) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(to, 0, null, tenant.getBytes(UTF_8));
        record.headers()
                .add("scs-outbox-id", id.getBytes(UTF_8))
                .add("tenant", tenant.getBytes(UTF_8))
                .add("spring_json_header_types", "{\"tenant\":\"java.lang.String\"}".getBytes(UTF_8));
        InboxTests.produce(record);
    }

    @Test
    void aSendToATenantsMongoDatabaseThrows() {
        MongoStore own = MongoStore.create();
        MongoStore other = MongoStore.create();
        MongoDatabaseFactory factory =
                new SimpleMongoClientDatabaseFactory(
                        MongoServer.shared().client(), own.database().getName()) {
                    @Override
                    public MongoDatabase getMongoDatabase() {
                        return tenant.get() != null ? other.database() : own.database();
                    }
                };
        App app = app(own).bean("factory", MongoDatabaseFactory.class, factory).start();

        app.commit(topic, "0");
        tenant.set("acme");

        assertThatThrownBy(() -> app.commit(topic, "stranded")).hasMessageContaining("no relay");
        assertThat(other.pending()).isZero();
        awaitValues(topic, "0");
    }

    @Test
    void theChangelogsSqlMovesStrandedRows() throws IOException {
        JdbcTemplate jdbc = ((SqlStore) store()).jdbc();
        jdbc.execute("CREATE SCHEMA acme");
        app().captureOnly().with("scs-outbox.jdbc.schema=acme").start().commitAll("out", numbers(20));
        app().start();
        String changelog = Files.readString(Path.of("../../../CHANGELOG.md"));

        jdbc.execute(changelog.substring(changelog.indexOf("WITH stranded")).split("```", 2)[0]);

        assertThat(drained(topic)).isEqualTo(numbers(20));
        assertThat(((SqlStore) store()).count("acme.SCS_OUTBOX")).isZero();
    }
}
