package dev.scsoutbox.publish;

/**
 * Groups messages under the strategy {@code CUSTOM_GROUPING_KEY}. It runs on the relay's thread, and must give a
 * message the same key every time and on every instance. If it throws, the message's whole destination is held.
 */
@FunctionalInterface
public interface GroupingKeyGenerator {

    GroupingKey generate(GroupingValues values);
}
