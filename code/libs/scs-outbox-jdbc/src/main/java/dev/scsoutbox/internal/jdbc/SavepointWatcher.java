package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.transaction.Batch;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.ConnectionProxy;
import org.springframework.util.ReflectionUtils;

/**
 * Tells a batch about savepoints, commits and rollbacks that bypass Spring, as those of jOOQ or plain JDBC do. A
 * rollback to a savepoint must discard the messages that were sent after it, and those are still in the batch's memory.
 */
final class SavepointWatcher implements ConnectionHandle {

    private static final Pattern SAVEPOINT = Pattern.compile("\\s*SAVE(POINT| TRAN)", Pattern.CASE_INSENSITIVE);

    private final ConnectionHandle handle;
    private final Batch batch;
    private @Nullable Connection target;
    private @Nullable Connection watched;

    private SavepointWatcher(ConnectionHandle handle, Batch batch) {
        this.handle = handle;
        this.batch = batch;
    }

    static void install(Object resource, Batch batch) {
        if (resource instanceof ConnectionHolder holder && holder.getConnectionHandle() != null) {
            // Spring has no public way to replace the connection of a transaction that has begun.
            JdbcHooks.CONNECTION_HANDLE.set(holder, new SavepointWatcher(holder.getConnectionHandle(), batch));
            JdbcHooks.CURRENT_CONNECTION.set(holder, null);
        }
    }

    @Override
    public Connection getConnection() {
        Connection connection = handle.getConnection();
        if (watched == null || !connection.equals(target)) {
            target = connection;
            watched = proxy(ConnectionProxy.class, (method, arguments) -> onConnection(connection, method, arguments));
        }
        return watched;
    }

    @Override
    public void releaseConnection(Connection connection) {
        handle.releaseConnection(requireNonNull(target));
    }

    private @Nullable Object onConnection(Connection connection, Method method, @Nullable Object[] arguments)
            throws Throwable {
        switch (method.getName()) {
            case "getTargetConnection" -> {
                return connection;
            }
            case "commit" -> batch.insertNow();
            case "prepareStatement", "prepareCall" -> onSql(arguments[0]);
            default -> {}
        }
        Object result = AopUtils.invokeJoinpointUsingReflection(connection, method, arguments);
        switch (method.getName()) {
            case "setSavepoint" -> batch.savepoint(requireNonNull(result));
            case "releaseSavepoint" -> batch.release(requireNonNull(arguments[0]));
            case "rollback" -> {
                if (arguments.length == 0) {
                    batch.rollBack();
                } else {
                    batch.rollBackTo(requireNonNull(arguments[0]));
                }
            }
            case "createStatement" -> {
                return proxy(Statement.class, (call, values) -> {
                    onSql(values.length > 0 ? values[0] : null);
                    return AopUtils.invokeJoinpointUsingReflection(result, call, values);
                });
            }
            default -> {}
        }
        return result;
    }

    /**
     * Tracking savepoints that are set in SQL text would need a parser for each product. So the batch stops waiting for
     * the commit and inserts its messages at once, and the database rolls them back if need be.
     */
    private void onSql(@Nullable Object argument) {
        if (argument instanceof String sql && SAVEPOINT.matcher(sql).lookingAt()) {
            batch.stopWaiting();
        }
    }

    private static <T> T proxy(Class<T> type, Call call) {
        return type.cast(Proxy.newProxyInstance(
                SavepointWatcher.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> ReflectionUtils.isEqualsMethod(method)
                        ? (Object) (proxy == arguments[0])
                        : call.invoke(method, arguments != null ? arguments : new Object[0])));
    }

    private interface Call {
        @Nullable
        Object invoke(Method method, @Nullable Object[] arguments) throws Throwable;
    }
}
