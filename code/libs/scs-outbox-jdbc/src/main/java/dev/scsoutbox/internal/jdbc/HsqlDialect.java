package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import org.springframework.jdbc.core.JdbcOperations;

/** HSQLDB, which runs the standard statements on H2's tables. */
final class HsqlDialect extends Dialect {

    /** HSQLDB calls its types of unlimited length {@code longvarchar} and {@code longvarbinary}. */
    @Override
    String adapt(String ddl) {
        return ddl.replaceAll("\\b(varchar|varbinary)\\b(?!\\()", "long$1");
    }

    @Override
    void verifyServer(JdbcOperations jdbc) {
        if (!"MVCC".equals(jdbc.queryForObject("VALUES TRANSACTION_CONTROL()", String.class))) {
            throw new OutboxConfigurationException(
                    "HSQLDB locks whole tables, so the relay and business transactions would wait for each other.",
                    "Add ;hsqldb.tx=mvcc to its URL.");
        }
    }

    /**
     * HSQLDB's {@code OCTET_LENGTH} counts two bytes for each character. Headers are ASCII, so characters are counted
     * instead.
     */
    @Override
    String size() {
        return "CHAR_LENGTH(HEADERS) + OCTET_LENGTH(PAYLOAD)";
    }

    /** No clause is used, because HSQLDB locks a row only when the row is written. */
    @Override
    String skipLocked() {
        return "";
    }
}
