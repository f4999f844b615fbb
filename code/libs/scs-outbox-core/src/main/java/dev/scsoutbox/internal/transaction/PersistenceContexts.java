package dev.scsoutbox.internal.transaction;

import java.util.Set;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Looks at the thread's entity managers. It goes by names, because JPA and Hibernate are optional. */
final class PersistenceContexts {
    private static final String FLUSH_MODE = "hibernateFlushMode";

    private static final Set<String> HOLDERS = Set.of(
            "org.springframework.orm.jpa.EntityManagerHolder", "org.springframework.orm.jpa.hibernate.SessionHolder");

    private PersistenceContexts() {}

    /** Whether the commit will flush them. A session in manual flush mode keeps its changes to itself. */
    static boolean areFlushedAtCommit() {
        boolean any = false;
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (HOLDERS.contains(resource.getClass().getName())) {
                // By its field, since Spring hides a getter of anything that can be closed.
                Object entityManager = new DirectFieldAccessor(resource).getPropertyValue("entityManager");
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
