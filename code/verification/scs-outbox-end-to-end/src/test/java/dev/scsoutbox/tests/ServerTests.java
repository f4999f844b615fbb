package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.MongoCluster;
import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.Stretch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.bson.Document;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Servers and settings on which the outbox would lose or strand messages, unless it notices them. */
class ServerTests extends EndToEnd {

    private App.Builder on(SqlDatabase database) {
        return app(new SqlStore(database));
    }

    /** Real servers show a commit before its flush for only a moment. These settings stretch that moment. */
    @ParameterizedTest
    @CsvSource({
        "MARIADB, --innodb-flush-log-at-timeout=2700",
        "POSTGRESQL, -c synchronous_commit=off -c wal_writer_delay=10s"
    })
    void whatTheRelayHasReadSurvivesACrash(SqlServer server, String options) {
        SqlServer.Apart apart = closing(server.startApart(options));
        SqlStore store = new SqlStore(apart.database());
        App app = on(apart.database()).captureOnly().start();
        OutboxMessageRepository repository = app.repository();
        Consumer<Integer> flushAtCommit = value -> {
            if (!store.isPostgres()) {
                store.jdbc().execute("SET GLOBAL innodb_flush_log_at_trx_commit = " + value);
            }
        };
        store.checkpoint();
        flushAtCommit.accept(0);
        app.commit("out", "0");
        flushAtCommit.accept(1);

        assertThat(repository
                        .list(List.of(Stretch.first(topic, Selection.NOT_HELD, 10)))
                        .positions(0))
                .hasSize(1);
        apart.crashAndRestart().run();

        assertThat(store.pending()).isOne();
    }

    @Test
    void aServerThatOnlyAnswersLikeMySqlOrPostgresFailsStartUp() {
        assertThat(on(closing(SqlServer.MARIADB.startApart("--version=10.11.0-MariaDB-TiDB-v8.5.0"))
                                .database())
                        .failure())
                .contains("is TiDB", "order");

        SqlDatabase database = ((SqlStore) store()).database();
        database.jdbc()
                .execute(
                        "CREATE FUNCTION public.version() RETURNS text LANGUAGE sql AS $$SELECT 'CockroachDB CCL v25.1'$$");
        assertThat(app().with("spring.datasource.url=" + database.url() + "?currentSchema=public,pg_catalog")
                        .failure())
                .contains("is CockroachDB");
    }

    @Test
    void aBinaryLogOfStatementsFailsStartUp() {
        SqlDatabase database = SqlServer.MYSQL.newDatabase();

        assertThat(on(database)
                        .with("spring.datasource.url=" + database.url() + "?sessionVariables=binlog_format=STATEMENT")
                        .failure())
                .contains("binlog_format is STATEMENT", "ROW or MIXED");
    }

    /** The error is the one that a Galera node gives. */
    @Test
    void aClusterThatForbidsGetLockGetsTheSqlAndThenStarts() {
        SqlDatabase database = SqlServer.MARIADB.newDatabase();
        DataSource galera = new DelegatingDataSource(database.jdbc().getDataSource()) {
            @Override
            public Connection getConnection() throws SQLException {
                return forbiddingGetLock(super.getConnection());
            }
        };
        App.Builder app = on(database).bean("dataSource", DataSource.class, galera);

        String failure = app.failure();
        assertThat(failure).contains("Galera", "Run this SQL once");
        database.jdbc()
                .batchUpdate(failure.substring(failure.indexOf("CREATE TABLE"))
                        .split("\\R\\tat ", 2)[0]
                        .strip()
                        .split(";\\s*"));
        app.start().commit("out", "0");

        awaitValues(topic, "0");
    }

    @SuppressWarnings("unchecked")
    private static <T> T forbiddingGetLock(T target) {
        ProxyFactory proxy = new ProxyFactory(target);
        proxy.addAdvice((MethodInterceptor) call -> {
            if (Arrays.toString(call.getArguments()).contains("GET_LOCK")) {
                throw new SQLException(
                        "This version of MariaDB doesn't yet support 'GET_LOCK in cluster (WSREP_ON=ON)'",
                        "42000",
                        1235);
            }
            return call.getMethod().getName().equals("createStatement")
                    ? forbiddingGetLock(call.proceed())
                    : call.proceed();
        });
        return (T) proxy.getProxy();
    }

    private App.Builder on(MongoCluster cluster) {
        return new App.Builder(this::closing)
                .using(Technology.MONGODB)
                .source(MongoStore.Transactions.class)
                .with(
                        "spring.mongodb.uri=" + cluster.uri("shop"),
                        "stream.default-binder=kafka",
                        "kafka.binder.brokers=" + KAFKA.address(),
                        "scs-outbox.publishing.scheduler.fixed-rate=100",
                        "scs-outbox.publishing.retry.max-delay=1s");
    }

    @Test
    void aShardedCollectionFailsStartUpAndAnUnshardedOneWorks() {
        Assumptions.assumeTrue(MongoCluster.isAvailable());
        MongoCluster cluster = closing(MongoCluster.sharded());
        try (App app = on(cluster).start()) {
            app.commit(topic, "0");
            awaitValues(topic, "0");
        }

        cluster.administer(new Document("shardCollection", "shop.SCS_OUTBOX").append("key", new Document("_id", 1)));

        assertThat(on(cluster).failure()).contains("SCS_OUTBOX is sharded", "unshardCollection");
    }

    @Test
    void aMajorityThatCannotBeReachedIsReported(CapturedOutput log) {
        Assumptions.assumeTrue(MongoCluster.isAvailable());
        MongoCluster cluster = closing(MongoCluster.withAnArbiter());
        App app = on(cluster).start();

        cluster.signalSecondary("STOP");
        app.commit(topic, "0");

        await().until(() -> log.getAll().contains("The relay: failed and will try again"));
        assertThat(log).contains("waiting for replication timed out");
        assertThat(values(topic)).isEmpty();
        cluster.signalSecondary("CONT");
        awaitValues(topic, "0");
    }
}
