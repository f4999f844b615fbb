package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.hooks.Hook;
import dev.scsoutbox.internal.hooks.Hooks;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.ConnectionProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** What the outbox needs of Spring JDBC's internals. A native image also needs every module's DDL files. */
final class JdbcHooks implements RuntimeHintsRegistrar {

    static final Hooks ALL = new Hooks();

    static final Hook CONNECTION_HANDLE = ALL.field(ConnectionHolder.class, "connectionHandle");
    static final Hook CURRENT_CONNECTION = ALL.field(ConnectionHolder.class, "currentConnection");
    static final Hook ROUTERS_CHOICE = ALL.method(AbstractRoutingDataSource.class, "determineTargetDataSource");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        ALL.register(hints);
        hints.resources().registerPattern("dev/scsoutbox/*/*.sql");
        hints.proxies().registerJdkProxy(ConnectionProxy.class).registerJdkProxy(Statement.class);
    }
}
