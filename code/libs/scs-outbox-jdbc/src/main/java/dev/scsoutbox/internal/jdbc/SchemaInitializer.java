package dev.scsoutbox.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.boot.sql.init.DatabaseInitializationMode;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.datasource.init.ScriptUtils;

/** Creates missing tables and upgrades older ones, or says what SQL would. It runs no DDL when nothing is missing. */
final class SchemaInitializer {

    private static final Log logger = LogFactory.getLog(SchemaInitializer.class);

    /** PostgreSQL's state for a lock that was not granted in time. */
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    private static final RetryTemplate WHILE_THE_TABLE_IS_BUSY = new RetryTemplate(RetryPolicy.builder()
            .predicate(failure -> NestedExceptionUtils.getMostSpecificCause(failure) instanceof SQLException cause
                    && LOCK_NOT_AVAILABLE.equals(cause.getSQLState()))
            .maxRetries(60)
            .delay(Duration.ofSeconds(1))
            .build());

    private final Database database;
    private final DatabaseInitializationMode mode;

    SchemaInitializer(Database database, DatabaseInitializationMode mode) {
        this.database = database;
        this.mode = mode;
    }

    /** Runs the missing steps of the DDL files {@code <name>-<platform>.sql} on the class path. */
    void apply(List<String> files, String defaultName, TableName table) {
        List<SchemaStep> steps = steps(files, defaultName, table);
        // Skip the lock only if everything is seen to be there. H2 hides a table for a moment while another instance
        // alters it, and a hidden table seems to lack no column.
        if (!steps.stream().allMatch(step -> exists(step.table(), requireNonNullElse(step.column(), "1")))) {
            change(steps, this::isMissing);
        }
    }

    List<SchemaStep> steps(List<String> files, String defaultName, TableName table) {
        Dialect dialect = database.dialect();
        return files.stream()
                .flatMap(name -> SchemaStep.read(file(name, dialect.platform()), defaultName, table).stream())
                .map(step -> new SchemaStep(step.table(), step.column(), dialect.adapt(step.sql())))
                .toList();
    }

    void apply(List<SchemaStep> steps, Predicate<SchemaStep> isMissing) {
        if (steps.stream().anyMatch(isMissing)) {
            change(steps, isMissing);
        }
    }

    private void change(List<SchemaStep> steps, Predicate<SchemaStep> isMissing) {
        Supplier<List<SchemaStep>> stillMissing =
                () -> steps.stream().filter(isMissing).toList();
        if (!mayChange()) {
            throw outdated(
                    stillMissing.get(),
                    "scs-outbox.jdbc.initialize-schema is " + mode.name().toLowerCase(Locale.ROOT),
                    null);
        }
        try {
            // Another instance may have done the work while this one waited for the lock.
            WHILE_THE_TABLE_IS_BUSY.invoke(() -> database.inTransaction(() -> database.dialect()
                    .exclusively(database.jdbc(), () -> stillMissing.get().forEach(this::run))));
        } catch (DataAccessException e) {
            throw outdated(
                    stillMissing.get(),
                    "changing it failed: " + e.getMostSpecificCause().getMessage(),
                    e);
        }
    }

    /** Fails unless the table has these columns. */
    void verify(String table, String columns) {
        if (!exists(table, columns)) {
            throw new OutboxConfigurationException(
                    "The outbox can't read the columns %s of table %s.".formatted(columns, table),
                    "Create the table after the DDL files under dev/scsoutbox in the library's jars, and let the "
                            + "application's user select, insert, update and delete in it.");
        }
    }

    private static Resource file(String name, String platform) {
        return new ClassPathResource(name + "-" + platform + ".sql", SchemaInitializer.class.getClassLoader());
    }

    private boolean mayChange() {
        return switch (mode) {
            case ALWAYS -> true;
            case EMBEDDED -> EmbeddedDatabaseConnection.isEmbedded(database.dataSource());
            case NEVER -> false;
        };
    }

    private boolean isMissing(SchemaStep step) {
        return step.column() == null
                ? !exists(step.table(), "1")
                : exists(step.table(), "1") && !exists(step.table(), step.column());
    }

    private void run(SchemaStep step) {
        logger.info((step.column() == null ? "Creating " : "Upgrading ") + step.table());
        database.jdbc().execute((ConnectionCallback<Boolean>) connection -> {
            ScriptUtils.executeSqlScript(
                    connection, new ByteArrayResource(step.sql().getBytes(UTF_8)));
            return true;
        });
    }

    /** Asks by a query, which resolves names exactly as the later statements will. */
    private boolean exists(String table, String columns) {
        return Boolean.TRUE.equals(database.jdbc().execute((ConnectionCallback<Boolean>) connection -> {
            // In PostgreSQL a failed statement would end the transaction.
            Savepoint savepoint = connection.getAutoCommit() ? null : connection.setSavepoint();
            try (Statement statement = connection.createStatement()) {
                return statement.execute("SELECT " + columns + " FROM " + table + " WHERE 1 = 0");
            } catch (SQLException e) {
                if (!(database.jdbc().getExceptionTranslator().translate("", null, e)
                        instanceof BadSqlGrammarException)) {
                    throw e;
                }
                if (savepoint != null) {
                    connection.rollback(savepoint);
                }
                return false;
            }
        }));
    }

    private static OutboxConfigurationException outdated(
            List<SchemaStep> missing, String why, @Nullable Throwable cause) {
        String sql = missing.stream().map(SchemaStep::sql).collect(Collectors.joining("\n\n"));
        return new OutboxConfigurationException(
                "The outbox's schema is missing or out of date, and " + why + ".",
                "Run this SQL once:\n\n" + sql,
                cause);
    }
}
