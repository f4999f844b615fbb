package dev.scsoutbox.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.hooks.Hook;
import dev.scsoutbox.internal.hooks.Hooks;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Looks at the thread's entity managers. It uses reflection, because JPA and Hibernate are optional. */
final class PersistenceContexts {
    private static final String FLUSH_MODE = "hibernateFlushMode";

    private static final String HOLDER = "org.springframework.orm.jpa.EntityManagerHolder";
    private static final Hooks HOOKS = new Hooks();

    /** Spring's holder of an entity manager, or null without JPA. The holder of a Hibernate session is a subclass. */
    private static final @Nullable Class<?> HOLDER_TYPE =
            ClassUtils.isPresent("jakarta.persistence.EntityManager", null) && ClassUtils.isPresent(HOLDER, null)
                    ? ClassUtils.resolveClassName(HOLDER, null)
                    : null;

    private static final @Nullable Hook ENTITY_MANAGER =
            HOLDER_TYPE != null ? HOOKS.field(HOLDER_TYPE, "entityManager") : null;

    private PersistenceContexts() {}

    static void verifyHooks() {
        HOOKS.verify();
    }

    /**
     * Whether the thread has entity managers, and the commit will flush all of them. It doesn't flush a session in
     * manual flush mode.
     */
    static boolean areFlushedAtCommit() {
        boolean any = false;
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (HOLDER_TYPE != null && HOLDER_TYPE.isInstance(resource)) {

                Object entityManager = requireNonNull(ENTITY_MANAGER).get(resource);
                if (entityManager == null || isManual(PropertyAccessorFactory.forBeanPropertyAccess(entityManager))) {
                    return false;
                }
                any = true;
            }
        }
        return any;
    }

    private static boolean isManual(BeanWrapper session) {
        return session.isReadableProperty(FLUSH_MODE)
                && "MANUAL".equals(String.valueOf(session.getPropertyValue(FLUSH_MODE)));
    }
}
