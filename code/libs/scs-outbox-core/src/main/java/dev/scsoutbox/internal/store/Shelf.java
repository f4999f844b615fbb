package dev.scsoutbox.internal.store;

/** Where an outbox keeps a message that is not published. */
public enum Shelf {
    PENDING,
    DEAD
}
