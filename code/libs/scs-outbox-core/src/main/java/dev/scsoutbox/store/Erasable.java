package dev.scsoutbox.store;

/** Tables that a test can empty. For the library's own modules. */
public interface Erasable {

    void eraseAll();
}
