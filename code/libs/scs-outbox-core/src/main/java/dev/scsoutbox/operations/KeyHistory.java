package dev.scsoutbox.operations;

import java.util.List;

/**
 * What has become of a key's messages.
 *
 * @param messages at most {@link #LIMIT} in each state: the first that wait, and the latest that were published
 * @param more whether some were left out
 * @param archiveEnabled whether published messages are kept. If not, finding none says nothing about them
 */
public record KeyHistory(List<MessageDetails> messages, boolean more, boolean archiveEnabled) {

    /** The most messages that are listed in one state. */
    public static final int LIMIT = 100;
}
