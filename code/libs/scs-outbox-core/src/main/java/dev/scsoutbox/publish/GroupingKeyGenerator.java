package dev.scsoutbox.publish;

/**
 * Groups messages under the strategy {@code CUSTOM_GROUPING_KEY}. It is called from several of the relay's threads, and must give a
 * message the same key every time and on every instance. If it throws, the message's whole destination is held.
 */
@FunctionalInterface
public interface GroupingKeyGenerator {

    /** Returns the key of a message's group. */
    GroupingKey generate(GroupingValues values);
}
