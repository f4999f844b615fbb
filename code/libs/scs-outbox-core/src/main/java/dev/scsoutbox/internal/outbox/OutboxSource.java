package dev.scsoutbox.internal.outbox;

/** A kind of store: where its databases are, and how an outbox is opened in one. */
public interface OutboxSource {

    Targets targets();

    /** Makes the tables that are missing, and checks the server. */
    Storage open(Target target);

    /** A read replica isn't, until it is promoted. */
    default boolean isWritable(Target target) {
        return true;
    }
}
