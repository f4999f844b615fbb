package dev.scsoutbox.internal.errors;

import dev.scsoutbox.internal.serialization.CodecException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;

/**
 * Decides what may be shown of another library's exception. Databases, brokers and serializers quote the row or value that
 * they refuse, so an exception's text passes only if it is listed here. Of any other, the class and the codes are shown.
 */
public final class ErrorText {

    /**
     * Exceptions whose text may be shown, as may that of their subclasses. They are listed by name, since most of their
     * libraries are optional.
     */
    private static final Set<String> CLASSES = Set.of(
            "java.net.SocketException",
            "java.net.SocketTimeoutException",
            "java.net.UnknownHostException",
            "javax.net.ssl.SSLException",
            "java.sql.SQLTransientConnectionException",
            "java.util.concurrent.CancellationException",
            "java.util.concurrent.RejectedExecutionException",
            "java.util.concurrent.TimeoutException",
            "org.springframework.cloud.stream.provisioning.ProvisioningException",
            "org.apache.kafka.common.config.ConfigException",
            "org.apache.kafka.common.errors.AuthenticationException",
            "org.apache.kafka.common.errors.AuthorizationException",
            "org.apache.kafka.common.errors.InvalidReplicationFactorException",
            "org.apache.kafka.common.errors.RecordBatchTooLargeException",
            "org.apache.kafka.common.errors.RecordTooLargeException",
            "org.apache.kafka.common.errors.RetriableException",
            "com.mongodb.MongoCommandException",
            "com.mongodb.MongoExecutionTimeoutException",
            "com.mongodb.MongoSecurityException",
            "com.mongodb.MongoSocketException",
            "com.mongodb.MongoTimeoutException",
            "com.mongodb.MongoWriteConcernException");

    /**
     * SQL states whose text may be shown. They stand for trouble with connections, read-only servers, logins,
     * conflicts, rights, missing tables and columns, resources, locks and shutdowns.
     */
    private static final Pattern SQL_STATES =
            Pattern.compile("(08|25|28|3D|40|53|57|70|HYT).*|42501|42P01|42703|42S02|42S22|55P03");

    private ErrorText() {}

    /** Describes the exception's root cause. */
    public static String of(Throwable error) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
        if (isAllowed(root)) {
            return root.toString();
        }
        if (root instanceof SQLException sql) {
            return "%s with SQL state %s and error code %d"
                    .formatted(root.getClass().getName(), sql.getSQLState(), sql.getErrorCode());
        }
        return root.getClass().getName() + (root.getStackTrace().length > 0 ? " at " + root.getStackTrace()[0] : "");
    }

    /**
     * Returns a store's exception if its text is safe to show. Otherwise returns a replacement of the same category,
     * whose text is safe.
     */
    public static RuntimeException discreet(RuntimeException error) {
        // The exception of a batch quotes the statement's parameters, whatever its cause is.
        boolean batch = Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
                .anyMatch(BatchUpdateException.class::isInstance);
        if (!batch && isAllowed(NestedExceptionUtils.getMostSpecificCause(error))) {
            return error;
        }
        String text = "The outbox's store failed: " + of(error);
        if (error instanceof DuplicateKeyException) {
            return new DuplicateKeyException(text);
        }
        if (error instanceof DataIntegrityViolationException) {
            return new DataIntegrityViolationException(text);
        }
        return error instanceof ConcurrencyFailureException
                ? new CannotAcquireLockException(text)
                : new DataAccessResourceFailureException(text);
    }

    private static boolean isAllowed(Throwable error) {
        if (error instanceof SQLException sql
                && !(error instanceof BatchUpdateException)
                && SQL_STATES.matcher(String.valueOf(sql.getSQLState())).matches()) {
            return true;
        }
        return error instanceof Discreet
                || error instanceof CodecException
                || Stream.<Class<?>>iterate(error.getClass(), Objects::nonNull, Class::getSuperclass)
                        .anyMatch(type -> CLASSES.contains(type.getName()));
    }

    /** An exception of the library's own, whose text never quotes a message. */
    public interface Discreet {}
}
