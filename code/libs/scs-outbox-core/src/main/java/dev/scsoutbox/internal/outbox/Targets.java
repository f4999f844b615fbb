package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.OutboxTenants;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.List;

/** The databases that the application can reach. No method waits for one of them. */
public interface Targets {

    /** How they are found. */
    enum Kind {
        /** There is one, and the application can't start without it. */
        ONE,
        /** They are the application's data sources and their routers' targets, among which there may be replicas. */
        DATA_SOURCES,
        /** The application lists them. */
        TENANTS
    }

    Kind kind();

    /** Those that exist now. */
    List<Target> all();

    /** The resource keys of all targets, with that of the default first. */
    List<Object> resourceKeys();

    /** The name of the target that the current thread would write to through this key. It throws if there is none. */
    String current(Object resourceKey);

    static Targets one(Object database) {
        return new One(database);
    }

    static Targets of(OutboxTenants<?> tenants, Object resourceKey) {
        return new OfTenants(tenants, resourceKey);
    }

    /** The targets of the usual application, which has one database. */
    record One(Object database) implements Targets {
        @Override
        public Kind kind() {
            return Kind.ONE;
        }

        @Override
        public List<Target> all() {
            return List.of(new Target(Target.DEFAULT, database, database, true));
        }

        @Override
        public List<Object> resourceKeys() {
            return List.of(database);
        }

        @Override
        public String current(Object resourceKey) {
            return Target.DEFAULT;
        }
    }

    /** Those that an {@link OutboxTenants} bean lists. */
    record OfTenants(OutboxTenants<?> tenants, Object key) implements Targets {
        @Override
        public Kind kind() {
            return Kind.TENANTS;
        }

        @Override
        public List<Target> all() {
            return tenants.databases().entrySet().stream()
                    .map(tenant -> new Target(
                            tenant.getKey(),
                            key,
                            tenant.getValue(),
                            tenant.getKey().equals(Target.DEFAULT)))
                    .toList();
        }

        @Override
        public List<Object> resourceKeys() {
            return List.of(key);
        }

        @Override
        public String current(Object resourceKey) {
            String tenant = tenants.current();
            if (tenant == null) {
                throw new OutboxConfigurationException(
                        "This thread has no tenant, so there is no outbox for it.",
                        "Set the tenant before the transaction begins.");
            }
            return tenant;
        }
    }
}
