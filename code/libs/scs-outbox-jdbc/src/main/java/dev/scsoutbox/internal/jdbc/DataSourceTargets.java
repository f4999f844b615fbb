package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.outbox.Target;
import dev.scsoutbox.internal.outbox.Targets;
import io.micrometer.observation.transport.Kind;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ConcurrentReferenceHashMap;

/** The databases behind the application's data sources. One that is a router, behind any proxies, stands for all its targets. */
final class DataSourceTargets implements Targets {

    /** By bean name, with the default first. */
    private final Map<String, DataSource> sources;

    private final Map<DataSource, Optional<AbstractRoutingDataSource>> routers = new ConcurrentReferenceHashMap<>();

    /** The targets' names, by resource key and database, as {@link #all} last found them. */
    private volatile Map<List<Object>, String> names = Map.of();

    private DataSourceTargets(Map<String, DataSource> sources) {
        this.sources = sources;
    }

    static Targets of(Map<String, DataSource> sources) {
        DataSourceTargets targets = new DataSourceTargets(sources);
        DataSource first = sources.values().iterator().next();
        return sources.size() == 1 && targets.routerOf(first).isEmpty() ? Targets.one(first) : targets;
    }

    @Override
    public Kind kind() {
        return Kind.DATA_SOURCES;
    }

    @Override
    public List<Target> all() {
        Map<List<Object>, Target> found = new LinkedHashMap<>();
        sources.forEach((bean, source) ->
                collect(source, source, sources.size() > 1 ? List.of(bean) : List.of(), found.isEmpty(), found));
        names = found.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, target -> target.getValue().name()));
        return List.copyOf(found.values());
    }

    @Override
    public List<Object> resourceKeys() {
        return List.copyOf(sources.values());
    }

    @Override
    public String current(Object resourceKey) {
        List<Object> way = List.of(resourceKey, asAWriter(() -> leafOf((DataSource) resourceKey)));
        if (!names.containsKey(way)) {
            all();
        }
        String name = names.get(way);
        if (name != null) {
            return name;
        }
        // The unknown target may be another pool for a known database, so assume the default one. The store checks
        // where the transaction's connection really leads.
        return all().stream()
                .filter(target ->
                        target.isDefault() && TransactionSynchronizationManager.hasResource(target.resourceKey()))
                .map(Target::name)
                .findAny()
                .orElseThrow(() -> new OutboxConfigurationException(
                        "The routing DataSource has chosen a database that is not among its targets, so no relay would read it.",
                        "List the tenants' databases in an OutboxTenants bean."));
    }

    private void collect(
            DataSource key, DataSource source, List<String> path, boolean isDefault, Map<List<Object>, Target> found) {
        AbstractRoutingDataSource router = routerOf(source).orElse(null);
        if (router == null) {
            found.putIfAbsent(
                    List.of(key, source),
                    new Target(path.isEmpty() ? Target.DEFAULT : String.join("/", path), key, source, isDefault));
            return;
        }
        DataSource byDefault = router.getResolvedDefaultDataSource();
        Map<String, DataSource> targets = new TreeMap<>();
        router.getResolvedDataSources().forEach((lookup, target) -> targets.put(String.valueOf(lookup), target));
        if (byDefault != null && !targets.containsValue(byDefault)) {
            targets.put(targets.containsKey(Target.DEFAULT) ? "(default)" : Target.DEFAULT, byDefault);
        }
        targets.forEach((name, target) -> collect(
                key,
                target,
                Stream.concat(path.stream(), Stream.of(name)).toList(),
                isDefault && target.equals(byDefault),
                found));
    }

    private DataSource leafOf(DataSource source) {
        return routerOf(source)
                .map(router -> leafOf((DataSource) requireNonNull(JdbcHooks.ROUTERS_CHOICE.call(router))))
                .orElse(source);
    }

    /** Returns the router behind a data source, if any. A router with no targets of its own counts as a plain proxy. */
    private Optional<AbstractRoutingDataSource> routerOf(DataSource source) {
        return requireNonNull(routers.computeIfAbsent(source, DataSourceTargets::unwrap))
                .filter(router ->
                        !router.getResolvedDataSources().isEmpty() || router.getResolvedDefaultDataSource() != null);
    }

    private static Optional<AbstractRoutingDataSource> unwrap(DataSource source) {
        try {
            return source.isWrapperFor(AbstractRoutingDataSource.class)
                    ? Optional.of(source.unwrap(AbstractRoutingDataSource.class))
                    : Optional.empty();
        } catch (SQLException noWrapper) {
            return Optional.empty();
        }
    }

    /**
     * Makes the router choose as it would in a writable transaction. A send after the commit of a read-only transaction
     * needs the primary database, but the router would still choose the replica.
     */
    private static DataSource asAWriter(Supplier<DataSource> choice) {
        boolean readOnly = TransactionSynchronizationManager.isCurrentTransactionReadOnly();
        boolean active = TransactionSynchronizationManager.isActualTransactionActive();
        TransactionSynchronizationManager.setCurrentTransactionReadOnly(false);
        TransactionSynchronizationManager.setActualTransactionActive(true);
        try {
            return choice.get();
        } finally {
            TransactionSynchronizationManager.setCurrentTransactionReadOnly(readOnly);
            TransactionSynchronizationManager.setActualTransactionActive(active);
        }
    }
}
