package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoDatabase;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.MongoServer;
import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;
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
            app.bean(JdbcTemplate.class).execute(store.isPostgres() ? "SET search_path = acme" : "USE acme");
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
    void aRoutedSendThrowsUnlessItLandsInTheRelaysDatabase() {
        SqlStore own = (SqlStore) store();
        app().start().close();
        SqlDatabase clone = new SqlDatabase(SqlServer.POSTGRESQL, own.database().url() + "_clone", "postgres");
        String name = StringUtils.getFilename(own.database().url());
        SqlServer.POSTGRESQL.newDatabase().jdbc().execute("CREATE DATABASE %1$s_clone TEMPLATE %1$s".formatted(name));
        SqlDatabase alias =
                new SqlDatabase(SqlServer.POSTGRESQL, own.database().url() + "?ApplicationName=alias", "postgres");
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return TransactionSynchronizationManager.isCurrentTransactionReadOnly() ? "replica" : tenant.get();
            }
        };
        router.setDefaultTargetDataSource(own.jdbc().getDataSource());
        router.setTargetDataSources(Map.of(
                "clone",
                clone.jdbc().getDataSource(),
                "replica",
                clone.jdbc().getDataSource(),
                "alias",
                alias.jdbc().getDataSource()));
        router.afterPropertiesSet();
        App app = app().bean("dataSource", DataSource.class, new LazyConnectionDataSourceProxy(router))
                .start();

        app.commit("out", "0");
        tenant.set("alias");
        app.commit("out", "1");
        tenant.set("clone");

        assertThatThrownBy(() -> app.commit("out", "stranded")).hasMessageContaining("no relay");
        assertThat(new SqlStore(clone).pending()).isZero();
        assertThat(drained(topic)).containsExactly("0", "1");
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
