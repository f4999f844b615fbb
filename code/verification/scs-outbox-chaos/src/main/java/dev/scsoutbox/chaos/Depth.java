package dev.scsoutbox.chaos;

/** How much of the suite to run on a store. */
enum Depth {
    STORE_ONLY,
    SHORT,
    LONG
}
