package dev.scsoutbox.store;

import org.springframework.transaction.IllegalTransactionStateException;

/** The ways in which a send can lack a transaction that would store its message, each with its cure. */
public enum UnusableTransaction {

    /** There is no transaction. */
    NONE("There is no transaction. Send from a @Transactional method, or list the binding in "
            + "scs-outbox.bindings.exclusions to send directly."),

    /** It can't write. */
    READ_ONLY("The transaction is read-only. Send from one that can write."),
    /**
     * The send is in an after-commit or after-completion callback. Its message is stored in a transaction of its own.
     */
    COMPLETED(
            "The transaction has already completed: this is an after-commit callback or listener. Begin another with REQUIRES_NEW."),

    /** A {@code @Transactional} method has joined one that had already completed. */
    JOINED_TOO_LATE(
            "This @Transactional method has joined a transaction that has already completed, so its own writes may be lost too. Give it the propagation REQUIRES_NEW."),

    /** There is no blocking transaction, and the application has a reactive transaction manager. */
    REACTIVE(
            "There is no transaction that the outbox can join. It is for blocking applications, and can't take part in an R2DBC or other reactive transaction. Send from a blocking @Transactional method, or list the binding in scs-outbox.bindings.exclusions to send directly."),

    /** It is on a database that has no outbox. */
    FOREIGN(
            "The transaction is on another DataSource or MongoDatabaseFactory than the outbox. Use the transaction manager of the "
                    + "outbox's database."),

    /** Its connection leads to another database than the current tenant's outbox. */
    NO_RELAY(
            "The transaction is in another database than the current tenant's outbox, so no relay would publish the message. Set the tenant before the transaction begins, and keep it until the send. If the outbox can't see the tenant's database, list it in an OutboxTenants bean.");

    private final String text;

    UnusableTransaction(String text) {
        this.text = text;
    }

    /** Returns the exception that names the cause and the cure. */
    public IllegalTransactionStateException exception() {
        return new IllegalTransactionStateException(text);
    }
}
