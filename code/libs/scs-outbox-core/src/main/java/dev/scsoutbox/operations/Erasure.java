package dev.scsoutbox.operations;

/**
 * What erasing a key has deleted, or in a dry run would.
 *
 * @param archived how many archived messages
 * @param dead how many dead letters
 * @param unpublished how many are still to be published. They stay, and are archived in turn
 */
public record Erasure(long archived, long dead, long unpublished) {}
