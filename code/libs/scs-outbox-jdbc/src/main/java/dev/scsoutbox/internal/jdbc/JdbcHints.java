package dev.scsoutbox.internal.jdbc;

import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.ConnectionProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Keeps the DDL files of every module in a native image, and what is reached by reflection. */
class JdbcHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.resources().registerPattern("dev/scsoutbox/*/*.sql");
        hints.reflection().registerType(ConnectionHolder.class, MemberCategory.ACCESS_DECLARED_FIELDS);
        hints.reflection().registerType(AbstractRoutingDataSource.class, MemberCategory.INVOKE_DECLARED_METHODS);
        hints.proxies().registerJdkProxy(ConnectionProxy.class).registerJdkProxy(Statement.class);
    }
}
