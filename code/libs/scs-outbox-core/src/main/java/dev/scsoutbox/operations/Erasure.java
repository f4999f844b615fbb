package dev.scsoutbox.operations;

/**
 * What erasing a key has deleted, or in a dry run would.
 *
 * @param archived how many archived messages
 * @param dead how many dead letters
 * @param unpublished how many of the key's messages are still to be published. They are not deleted, and reach the
 *     archive when they are published
 */
public record Erasure(long archived, long dead, long unpublished) {}
