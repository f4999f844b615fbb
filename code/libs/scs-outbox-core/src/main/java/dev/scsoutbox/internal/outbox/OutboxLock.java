package dev.scsoutbox.internal.outbox;

import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.support.StorageBasedLockProvider;

/** The lock provider of the relay and of shared tasks. It is wrapped, so that it is no bean of the application's. */
public record OutboxLock(LockProvider provider, String taskName) {

    /** A provider remembers that a lock's row exists, and would never lock again once that was deleted. */
    public static void forgetRows(LockProvider provider) {
        if (provider instanceof StorageBasedLockProvider caching) {
            caching.clearCache();
        }
    }
}
