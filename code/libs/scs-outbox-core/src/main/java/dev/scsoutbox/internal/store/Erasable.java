package dev.scsoutbox.internal.store;

/** Tables that a test can empty. */
public interface Erasable {

    void eraseAll();
}
