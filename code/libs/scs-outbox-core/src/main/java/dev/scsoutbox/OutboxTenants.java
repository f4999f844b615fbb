package dev.scsoutbox;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says which tenants have a database of their own, and which of them the current thread works for. Each such database has an
 * outbox. Define a bean of this type where tenants come and go, or where the outbox can't see them: behind Hibernate's
 * connection provider, or a {@code MongoDatabaseFactory} that follows the tenant. A routing {@code DataSource} needs none.
 *
 * @param <D> {@code DataSource} or {@code MongoDatabaseFactory}
 */
public interface OutboxTenants<D> {

    /**
     * Returns the tenants that exist now, by name, each with an object that reaches its database without a tenant being
     * set. It is called every second, so it should be quick. Return the same object for a tenant each time: a different
     * one makes the library close and reopen that tenant's outbox.
     */
    Map<String, D> databases();

    /** Returns the name of the tenant that the current thread works for, or null. A send throws unless it is a known one. */
    @Nullable
    String current();
}
