package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.narayana.NarayanaTransactionIntegration;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.xa.PGXADataSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Which transactions a send joins, and which it refuses, under each kind of transaction manager. */
@ParameterizedClass
@EnumSource(TransactionTests.Manager.class)
class TransactionTests extends EndToEnd {

    enum Manager {
        JDBC,
        JDBC_WITHOUT_AUTO_COMMIT,
        JPA,
        JPA_WITHOUT_AUTO_COMMIT,
        JTA;

        App.Builder configure(App.Builder app) {
            app.with("spring.datasource.hikari.auto-commit=" + !name().endsWith("COMMIT"));
            if (name().startsWith("JPA")) {
                return app.using(Technology.JPA).with("spring.jpa.hibernate.ddl-auto=update");
            }
            return this == JTA ? app.source(Jta.class) : app;
        }
    }

    private final Manager manager;
    private App app;

    TransactionTests(Manager manager) {
        this.manager = manager;
    }

    private App.Builder builder() {
        return manager.configure(app().source(Listeners.class).with("spring.datasource.hikari.maximum-pool-size=4"));
    }

    @BeforeEach
    void start() {
        app = builder().start();
        assertThat(app.bean(PlatformTransactionManager.class)
                        .getClass()
                        .getSimpleName()
                        .toUpperCase(Locale.ROOT))
                .startsWith(manager.name().split("_", 2)[0]);
    }

    @Test
    void joinsWhateverWillCommit() {
        app.commit("out", "plain");
        app.begin(() -> app.send("out", "rolled back")).close();

        app.transactions().executeWithoutResult(outer -> {
            app.send("out", "outer, rolled back");
            requiresNew().executeWithoutResult(inner -> app.send("out", "inner"));
            outer.setRollbackOnly();
        });
        app.inTransaction(() -> {
            requiresNew().executeWithoutResult(inner -> {
                app.send("out", "inner, rolled back");
                inner.setRollbackOnly();
            });
            app.send("out", "outer");
        });
        onEvent(TransactionPhase.BEFORE_COMMIT, () -> app.send("out", "before commit"));
        onEvent(
                TransactionPhase.AFTER_COMMIT,
                () -> requiresNew().executeWithoutResult(status -> app.send("out", "anew")));
        List<String> expected = new ArrayList<>(List.of("plain", "inner", "outer", "before commit", "anew"));

        // XA forbids savepoints.
        if (manager != Manager.JTA) {
            app.inTransaction(() -> app.bean(JdbcTemplate.class).execute((ConnectionCallback<Boolean>) connection -> {
                app.send("out", "before savepoint");
                Savepoint savepoint = connection.setSavepoint();
                app.send("out", "after savepoint");
                connection.rollback(savepoint);
                return expected.add("before savepoint");
            }));
        }
        if (manager.name().startsWith("JDBC")) {
            TransactionTemplate nested = app.transactions();
            nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
            app.inTransaction(() -> {
                nested.executeWithoutResult(status -> app.send("out", "nested"));
                nested.executeWithoutResult(status -> {
                    app.send("out", "nested, rolled back");
                    status.setRollbackOnly();
                });
                app.send("out", "after nested");
            });
            expected.addAll(List.of("nested", "after nested"));
        }
        if (manager.name().startsWith("JPA")) {
            app.inTransaction(
                    () -> EntityManagerFactoryUtils.getTransactionalEntityManager(app.bean(EntityManagerFactory.class))
                            .persist(new Parcel(() -> app.send("out", "while flushing"))));
            expected.add("while flushing");
        }
        assertThat(drained(topic)).isEqualTo(expected);
    }

    @Test
    void refusesWhateverWouldNot() {
        assertRefused("There is no transaction", Runnable::run);
        for (int propagation :
                new int[] {TransactionDefinition.PROPAGATION_SUPPORTS, TransactionDefinition.PROPAGATION_NOT_SUPPORTED
                }) {
            TransactionTemplate none = app.transactions();
            none.setPropagationBehavior(propagation);
            assertRefused("There is no transaction", send -> none.executeWithoutResult(status -> send.run()));
        }
        TransactionTemplate readOnly = app.transactions();
        readOnly.setReadOnly(true);
        assertRefused("read-only", send -> readOnly.executeWithoutResult(status -> send.run()));

        // Spring's JTA manager alone sees that the transaction is over, and begins a new one.
        if (manager != Manager.JTA) {
            assertRefused(
                    "REQUIRES_NEW", send -> onEvent(TransactionPhase.AFTER_COMMIT, () -> app.inTransaction(send)));
            assertRefused(
                    "REQUIRES_NEW",
                    send -> app.inTransaction(
                            () -> afterCommit(() -> app.bean(Listeners.class).transactional(send))));
        }

        JdbcTransactionManager foreign =
                new JdbcTransactionManager(SqlServer.H2.newDatabase().jdbc().getDataSource());
        assertRefused(
                "another DataSource",
                send -> new TransactionTemplate(foreign).executeWithoutResult(status -> send.run()));
        app.context().getAutowireCapableBeanFactory().initializeBean(foreign, "foreignManager");
        assertRefused(
                "another DataSource",
                send -> new TransactionTemplate(foreign).executeWithoutResult(status -> {
                    // This binds the outbox's pool to the foreign transaction.
                    app.bean(JdbcTemplate.class).execute("SELECT 1");
                    send.run();
                }));

        assertRefused(
                "another DataSource",
                send -> app.inTransaction(() -> {
                    TransactionTemplate inner = new TransactionTemplate(foreign);
                    inner.executeWithoutResult(status -> send.run());
                }));
        app.commit("out", "only this");
        assertThat(drained(topic)).containsExactly("only this");
    }

    @Test
    void storesAnAfterCommitSendOnTheConnectionThatItHolds(CapturedOutput log) throws SQLException {
        App paused = builder().captureOnly().start();
        paused.commit("out", "first");
        List<Connection> taken = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            taken.add(closing(paused.bean(DataSource.class).getConnection()));
        }
        TransactionTemplate readOnly = paused.transactions();
        readOnly.setReadOnly(true);

        paused.inTransaction(() -> afterCommit(() -> paused.send("out", "callback")));
        paused.inTransaction(() -> paused.context().publishEvent(new Event(TransactionPhase.AFTER_COMMIT, () -> {
            paused.bean(Listeners.class)
                    .transactional(() -> paused.bean(JdbcTemplate.class).execute("SELECT 1"));
            paused.send("out", "listener");
        })));
        readOnly.executeWithoutResult(status -> afterCommit(() -> paused.send("out", "after reading")));

        assertThat(taken).hasSize(3);
        assertThat(drained(topic)).containsExactly("first", "callback", "listener", "after reading");
        assertThat(log.getAll()).containsOnlyOnce("It came from an after-commit callback");
    }

    @Test
    void rollsBackWhenTheInsertAtCommitFails() {
        SqlStore sql = (SqlStore) store();
        sql.jdbc().execute("CREATE TABLE orders (id int)");
        TransactionTemplate brief = app.transactions();
        brief.setTimeout(1);
        Runnable order = () -> {
            app.bean(JdbcTemplate.class).update("INSERT INTO orders VALUES (1)");
            app.send("out", "never");
        };
        if (manager != Manager.JTA) {
            assertThatThrownBy(() -> brief.executeWithoutResult(status -> {
                        order.run();
                        ConnectionHolder holder = (ConnectionHolder)
                                TransactionSynchronizationManager.getResource(app.bean(DataSource.class));
                        await().until(() -> holder.getDeadline().toInstant().isBefore(Instant.now()));
                    }))
                    .hasMessageContaining("timed out");
        }
        sql.jdbc().execute("ALTER TABLE SCS_OUTBOX ADD CHECK (false)");

        assertThatThrownBy(() -> app.inTransaction(order)).isInstanceOf(DataAccessException.class);
        assertThat(sql.count("orders")).isZero();
    }

    @Test
    void seesSavepointsThatSpringDidNotMake() {
        Assumptions.assumeTrue(manager != Manager.JTA, "XA forbids savepoints");
        JdbcTemplate jdbc = app.bean(JdbcTemplate.class);
        DSLContext jooq =
                DSL.using(new TransactionAwareDataSourceProxy(app.bean(DataSource.class)), SQLDialect.POSTGRES);
        app.inTransaction(() -> jooq.transaction(outer -> {
            app.send("out", "jOOQ");
            assertThatThrownBy(() -> outer.dsl().transaction(inner -> {
                        app.send("out", "nested");
                        throw new IllegalStateException();
                    }))
                    .isInstanceOf(IllegalStateException.class);
        }));
        app.inTransaction(() -> {
            app.send("out", "before");
            jdbc.execute(" savepoint mine");
            app.send("out", "after");
            jdbc.execute("ROLLBACK TO mine");
        });
        App eager = builder().with("scs-outbox.insert-at=Send").start();
        eager.inTransaction(() -> {
            eager.send("out", "eager");
            eager.bean(JdbcTemplate.class).execute("SELECT 1; SAVEPOINT hidden");
            eager.send("out", "after");
            eager.bean(JdbcTemplate.class).execute("ROLLBACK TO hidden");
        });

        assertThat(drained(topic)).containsExactly("jOOQ", "before", "eager");
    }

    @Test
    void anOperationLeavesTheCallersTransactionAlone() {
        Assumptions.assumeTrue(manager != Manager.JTA, "The pool enlists every connection");
        SqlStore sql = (SqlStore) store();
        sql.jdbc().execute("CREATE TABLE orders (id int)");
        app.begin(() -> {
                    app.bean(JdbcTemplate.class).update("INSERT INTO orders VALUES (1)");
                    app.repository().backlog();
                })
                .close();

        assertThat(sql.count("orders")).isZero();
    }

    static void afterCommit(Runnable work) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                work.run();
            }
        });
    }

    private void assertRefused(String reason, java.util.function.Consumer<Runnable> setting) {
        assertRefused(app, reason, setting);
    }

    static void assertRefused(App app, String reason, java.util.function.Consumer<Runnable> setting) {
        AtomicReference<Throwable> thrown = new AtomicReference<>();
        setting.accept(() -> thrown.set(catchThrowable(() -> app.send("out", "confidential"))));
        assertThat(thrown.get())
                .hasMessageContaining(reason)
                .cause()
                .isInstanceOf(IllegalTransactionStateException.class);
    }

    private TransactionTemplate requiresNew() {
        TransactionTemplate template = app.transactions();
        template.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        return template;
    }

    private void onEvent(TransactionPhase phase, Runnable action) {
        app.inTransaction(() -> app.context().publishEvent(new Event(phase, action)));
    }

    record Event(TransactionPhase phase, Runnable action) {}

    static class Listeners {

        @TransactionalEventListener(
                phase = TransactionPhase.BEFORE_COMMIT,
                condition = "#event.phase.name() == 'BEFORE_COMMIT'")
        void before(Event event) {
            event.action().run();
        }

        @TransactionalEventListener(condition = "#event.phase.name() == 'AFTER_COMMIT'")
        void after(Event event) {
            event.action().run();
        }

        @Transactional
        public void transactional(Runnable work) {
            work.run();
        }
    }

    @Entity(name = "parcel")
    static class Parcel {

        @Id
        long id = 1;

        transient Runnable onInsert;

        Parcel() {}

        Parcel(Runnable onInsert) {
            this.onInsert = onInsert;
        }

        @PostPersist
        void inserted() {
            onInsert.run();
        }
    }

    static class Jta {

        static {
            System.setProperty("ObjectStoreEnvironmentBean.objectStoreDir", "target/narayana");
            System.setProperty("com.arjuna.ats.arjuna.objectstore.objectStoreDir", "target/narayana");
            arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
        }

        @Bean
        JtaTransactionManager transactionManager() {
            return new JtaTransactionManager(
                    com.arjuna.ats.jta.UserTransaction.userTransaction(),
                    com.arjuna.ats.jta.TransactionManager.transactionManager());
        }

        @Bean
        AgroalDataSource dataSource(Environment environment) throws SQLException {
            return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                    .connectionPoolConfiguration(pool -> pool.maxSize(environment.getProperty(
                                    "spring.datasource.hikari.maximum-pool-size", Integer.class, 10))
                            .transactionIntegration(new NarayanaTransactionIntegration(
                                    com.arjuna.ats.jta.TransactionManager.transactionManager(),
                                    new TransactionSynchronizationRegistryImple()))
                            .connectionFactoryConfiguration(
                                    factory -> factory.connectionProviderClass(PGXADataSource.class)
                                            .jdbcUrl(environment.getProperty("spring.datasource.url"))
                                            .principal(new NamePrincipal(
                                                    environment.getProperty("spring.datasource.username"))))));
        }
    }
}
