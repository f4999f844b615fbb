package dev.scsoutbox.internal.outbox;

import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.support.StorageBasedLockProvider;

/** The lock provider of the relay and of shared tasks. It is wrapped, so that it is no bean of the application's. */
public record OutboxLock(LockProvider provider, String taskName) {

    /**
     * Clears the provider's cache of the lock rows that exist. Without that, it would never get a lock again after
     * someone had deleted the lock's row.
     */
    public static void forgetRows(LockProvider provider) {
        if (provider instanceof StorageBasedLockProvider caching) {
            caching.clearCache();
        }
    }
}
