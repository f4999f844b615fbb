package dev.scsoutbox.store;

/**
 * The head of a queue, without the messages' contents.
 *
 * @param positions in ascending order
 * @param sizes for each position, the bytes of headers and payload
 */
public record Listing(long[] positions, long[] sizes) {}
