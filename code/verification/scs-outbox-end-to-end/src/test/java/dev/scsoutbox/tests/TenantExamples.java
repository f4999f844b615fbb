package dev.scsoutbox.tests;

import dev.scsoutbox.OutboxTenants;
import dev.scsoutbox.inbox.TenantSelector;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** The examples of docs/tenants.md, as the tests run them. */
final class TenantExamples {

    static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private TenantExamples() {}

    /** The application's own list of its tenants' pools. */
    record Pools(Map<String, DataSource> byTenant) {}

    /** The same in MongoDB. */
    record Factories(Map<String, MongoDatabaseFactory> byTenant) {}

    static void as(String tenant, Runnable work) {
        TENANT.set(tenant);
        try {
            work.run();
        } finally {
            TENANT.remove();
        }
    }

    static class Routing {
        @Bean
        DataSource dataSource(Pools pools) {
            AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return TENANT.get();
                }
            };
            router.setTargetDataSources(new HashMap<>(pools.byTenant()));
            router.setDefaultTargetDataSource(pools.byTenant().get("main"));
            router.afterPropertiesSet();
            return new LazyConnectionDataSourceProxy(router);
        }
    }

    static class SeveralManagers {
        @Bean
        @Primary
        JdbcTransactionManager ordersTransactions(@Qualifier("orders") DataSource orders) {
            return new JdbcTransactionManager(orders);
        }

        @Bean
        JdbcTransactionManager billingTransactions(@Qualifier("billing") DataSource billing) {
            return new JdbcTransactionManager(billing);
        }
    }

    static class Listed {
        @Bean
        OutboxTenants<DataSource> outboxTenants(Pools pools) {
            return new OutboxTenants<>() {
                @Override
                public Map<String, DataSource> databases() {
                    return pools.byTenant();
                }

                @Override
                public String current() {
                    return TENANT.get();
                }
            };
        }
    }

    static class ListedInMongo {
        @Bean
        OutboxTenants<MongoDatabaseFactory> outboxTenants(Factories factories) {
            return new OutboxTenants<>() {
                @Override
                public Map<String, MongoDatabaseFactory> databases() {
                    return factories.byTenant();
                }

                @Override
                public String current() {
                    return TENANT.get();
                }
            };
        }
    }

    static class Selecting {
        @Bean
        TenantSelector tenantSelector() {
            return (message, work) -> {
                TENANT.set(message.getHeaders().get("tenant", String.class));
                try {
                    work.run();
                } finally {
                    TENANT.remove();
                }
            };
        }
    }

    /** Has Hibernate take each session's connection from its tenant's pool, which may differ from the others only in its schema. */
    static class InHibernate {
        @Bean
        HibernatePropertiesCustomizer tenancy(Pools pools) {
            return properties -> {
                properties.put(
                        "hibernate.multi_tenant_connection_provider",
                        new AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String>() {
                            @Override
                            protected DataSource selectAnyDataSource() {
                                return selectDataSource("main");
                            }

                            @Override
                            protected DataSource selectDataSource(String tenant) {
                                return pools.byTenant()
                                        .getOrDefault(tenant, pools.byTenant().get("main"));
                            }
                        });
                properties.put("hibernate.tenant_identifier_resolver", new CurrentTenantIdentifierResolver<String>() {
                    @Override
                    public String resolveCurrentTenantIdentifier() {
                        return Objects.toString(TENANT.get(), "main");
                    }

                    @Override
                    public boolean validateExistingCurrentSessions() {
                        return false;
                    }
                });
            };
        }
    }
}
