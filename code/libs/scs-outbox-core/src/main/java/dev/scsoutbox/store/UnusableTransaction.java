package dev.scsoutbox.store;

import org.springframework.transaction.IllegalTransactionStateException;

/** The ways in which a send can lack a transaction that would store its message, each with its cure. */
public enum UnusableTransaction {
    NONE("There is no transaction. Send from a @Transactional method, or list the binding in "
            + "scs-outbox.bindings.exclusions to send directly."),
    READ_ONLY("The transaction is read-only. Send from one that can write."),
    COMPLETED("The transaction has already completed: this is an after-commit callback or listener. Send before the "
            + "commit, since the outbox waits for it anyway, or in a REQUIRES_NEW transaction."),
    FOREIGN(
            "The transaction is on another DataSource or MongoDatabaseFactory than the outbox. Use the transaction manager of the "
                    + "outbox's database."),

    NO_RELAY(
            "The transaction is in a database that no relay reads, so the message would never be published. The outbox is in the database that the application reaches when no tenant is set. Send from a transaction on that one.");

    private final String text;

    UnusableTransaction(String text) {
        this.text = text;
    }

    public IllegalTransactionStateException exception() {
        return new IllegalTransactionStateException(text);
    }
}
