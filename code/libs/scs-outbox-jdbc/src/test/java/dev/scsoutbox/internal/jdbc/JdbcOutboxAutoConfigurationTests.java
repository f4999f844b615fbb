package dev.scsoutbox.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.scsoutbox.internal.config.Contexts;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.util.Optional;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class JdbcOutboxAutoConfigurationTests {

    private static final String TABLES =
            "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = 'PUBLIC'";

    private final ApplicationContextRunner runner = Contexts.withoutAStore();

    @Test
    void createsItsTablesByDefault() {
        runner.run(context -> assertThat(context.getBean(JdbcTemplate.class).queryForList(TABLES, String.class))
                .containsExactlyInAnyOrder(
                        "SCS_OUTBOX",
                        "SCS_OUTBOX_HOLD",
                        "SCS_OUTBOX_STATE",
                        "SCS_OUTBOX_DEAD",
                        "SCS_OUTBOX_LATER",
                        "SHEDLOCK"));
    }

    @Test
    void followsTheTablesNameAndTheApplicationsLock() {
        runner.withPropertyValues("scs-outbox.jdbc.table-name=mine")
                .withBean(LockProvider.class, () -> request -> Optional.empty())
                .run(context -> assertThat(context.getBean(JdbcTemplate.class).queryForList(TABLES, String.class))
                        .hasSize(5)
                        .allMatch(name -> name.startsWith("MINE")));
    }

    @Test
    void backsOffForAStoreOfTheApplicationsOwn() {
        Contexts.withOwnStore()
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(SqlSource.class));
    }

    @Test
    void namesAMissingDataSource() {
        runner.withPropertyValues("spring.autoconfigure.exclude=" + DataSourceAutoConfiguration.class.getName())
                .run(Contexts.failWith("has no DataSource"));
    }

    @Test
    void refusesHsqldbWhileItLocksWholeTables() {
        runner.withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:hsqldb:mem:locking"))
                .run(Contexts.failWith("hsqldb.tx=mvcc"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Oracle", "Microsoft SQL Server"})
    void namesAProductThatIsNotKnownAndWhatItWouldNeed(String product) {
        DatabaseMetaData metaData = answering(DatabaseMetaData.class, "getDatabaseProductName", product);
        DataSource dataSource =
                answering(DataSource.class, "getConnection", answering(Connection.class, "getMetaData", metaData));
        assertThatThrownBy(() -> Dialect.of(dataSource))
                .hasMessageContainingAll(product, "identity column", "OutboxMessageRepository");
    }

    private static <T> T answering(Class<T> type, String method, Object answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, called, arguments) -> called.getName().equals(method)
                        ? answer
                        : called.getName().equals("hashCode") ? (Object) 0 : null));
    }
}
