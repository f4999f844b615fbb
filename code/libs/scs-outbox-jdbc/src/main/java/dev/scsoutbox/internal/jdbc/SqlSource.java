package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.OutboxTenants;
import dev.scsoutbox.internal.cdc.CdcProperties;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxSource;
import dev.scsoutbox.internal.outbox.Storage;
import dev.scsoutbox.internal.outbox.Target;
import dev.scsoutbox.internal.outbox.Targets;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** Outboxes in SQL databases. */
public final class SqlSource implements OutboxSource {

    private final Targets targets;
    private final @Nullable DataSource dedicated;
    private final JdbcOutboxProperties settings;
    private final boolean needsLockTable;
    private final CdcProperties cdc;
    private final TransactionTracker transactions;

    SqlSource(
            Map<String, DataSource> sources,
            @Nullable OutboxTenants<DataSource> tenants,
            @Nullable DataSource dedicated,
            JdbcOutboxProperties settings,
            boolean needsLockTable,
            CdcProperties cdc,
            TransactionTracker transactions) {
        JdbcHooks.ALL.verify();
        OutboxConfigurationException.check(
                tenants == null || sources.size() == 1,
                "jdbc.data-sources",
                settings.dataSources(),
                "one name at most, since the OutboxTenants bean lists the databases");
        this.targets = tenants != null
                ? Targets.of(tenants, sources.values().iterator().next())
                : DataSourceTargets.of(sources);
        this.dedicated = dedicated;
        this.settings = settings;
        this.needsLockTable = needsLockTable;
        this.cdc = cdc;
        this.transactions = transactions;
        sources.values().forEach(source -> transactions.watch(source, SavepointWatcher::install));
        if (!settings.dataSources().isEmpty()) {
            transactions.passOverForeignTransactions();
        }
    }

    @Override
    public Targets targets() {
        return targets;
    }

    @Override
    public Storage open(Target target) {
        SqlDatabases databases = new SqlDatabases(
                (DataSource) target.database(),
                (DataSource) target.resourceKey(),
                target.isDefault() ? dedicated : null,
                settings.initializeSchema());
        return SqlOutbox.prepare(databases, settings.table(), needsLockTable, cdc)
                .open(transactions, settings.table());
    }

    @Override
    public boolean isWritable(Target target) {
        DataSource dataSource = (DataSource) target.database();
        return Dialect.of(dataSource).isWritable(new JdbcTemplate(dataSource));
    }

    /** Returns an outbox's database, in which other modules keep their tables. */
    public SqlDatabases databasesOf(Outbox outbox) {
        return outbox.databases(SqlOutbox.class).databases();
    }
}
