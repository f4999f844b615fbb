package dev.scsoutbox.internal.outbox;

/** A kind of store: where its databases are, and how an outbox is opened in one. */
public interface OutboxSource {

    Targets targets();

    /** Makes the tables that are missing, and checks the server. */
    Storage open(Target target);

    /** Whether the target's database can be written to. A read replica can't, until it is promoted. */
    default boolean isWritable(Target target) {
        return true;
    }
}
