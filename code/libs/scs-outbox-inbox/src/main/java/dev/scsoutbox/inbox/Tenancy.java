package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.outbox.Outboxes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Tells whether the application has tenants, and so whether the inbox needs a {@link TenantSelector}. */
final class Tenancy {

    private static final String FACTORY = "jakarta.persistence.EntityManagerFactory";
    private static final String RESOLVER = "org.hibernate.context.spi.CurrentTenantIdentifierResolver";
    private static final List<String> SETTINGS =
            List.of("hibernate.multi_tenant_connection_provider", "hibernate.tenant_identifier_resolver");

    private final ListableBeanFactory beans;
    private final Outboxes outboxes;
    private final Supplier<Optional<TenantSelector>> selector;
    private final Supplier<Boolean> inHibernate = SingletonSupplier.of(this::findInHibernate);

    Tenancy(ListableBeanFactory beans, Outboxes outboxes) {
        this.beans = beans;
        this.outboxes = outboxes;
        this.selector = SingletonSupplier.of(() ->
                Optional.ofNullable(beans.getBeanProvider(TenantSelector.class).getIfAvailable()));
    }

    /** Returns the selector to use. Throws if the application has tenants but no {@link TenantSelector} bean. */
    TenantSelector selectorFor(String binding) {
        if (selector.get().isEmpty() && (outboxes.followATenant() || inHibernate.get())) {
            throw new OutboxConfigurationException(
                    "The application has tenants, and the inbox would begin the transactions of binding %s before one is set."
                            .formatted(LogFormatUtils.formatValue(binding, true)),
                    "Define a dev.scsoutbox.inbox.TenantSelector bean that sets the tenant from the message, or list the binding in scs-outbox.inbox.exclusions.");
        }
        return selector.get().orElse((message, work) -> work.run());
    }

    /** Whether a transaction may find the inbox's table in a tenant's schema. */
    boolean mayChangeTheSchema() {
        return selector.get().isPresent() || inHibernate.get();
    }

    /**
     * Looks for Hibernate's multi-tenancy. Classes are found by name, because JPA and Hibernate are optional
     * dependencies.
     */
    private boolean findInHibernate() {
        return beansOf(RESOLVER).findAny().isPresent()
                || beansOf(FACTORY)
                        .map(factory -> PropertyAccessorFactory.forBeanPropertyAccess(factory)
                                .getPropertyValue("properties"))
                        .anyMatch(properties -> properties instanceof Map<?, ?> map
                                && SETTINGS.stream().anyMatch(map::containsKey));
    }

    private Stream<?> beansOf(String type) {
        return ClassUtils.isPresent(type, null)
                ? beans.getBeanProvider(ClassUtils.resolveClassName(type, null)).stream()
                : Stream.empty();
    }
}
