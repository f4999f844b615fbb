package dev.scsoutbox.internal.transaction;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.interceptor.TransactionAspectSupport;

/**
 * Tells which {@code @Transactional} method is running. It is a subclass because Spring's public method for that throws
 * when none is, and the one that doesn't throw is protected.
 */
final class TransactionalMethods extends TransactionAspectSupport {
    private TransactionalMethods() {}

    /** Null outside any such method. */
    static @Nullable TransactionStatus current() {
        TransactionInfo method = currentTransactionInfo();
        return method != null ? method.getTransactionStatus() : null;
    }
}
