package dev.scsoutbox.debezium;

import org.apache.kafka.connect.errors.DataException;

/**
 * Proves that the stream goes on where the snapshot ended. Nothing holds a slot during a snapshot, and Debezium would
 * stream from a new one without noticing the gap. So each snapshot writes an anchor to the log and names its position,
 * and no later insert passes unless the stream has brought that anchor.
 */
final class Continuity {

    private static final long NO_SNAPSHOT = -1;

    private long anchor = NO_SNAPSHOT;
    private boolean anchored;

    void snapshot(long anchorPosition) {
        anchor = anchorPosition;
        anchored = false;
    }

    void message(long position) {
        anchored |= position == anchor;
    }

    void insert(long position) {
        if (anchor == NO_SNAPSHOT) {
            throw new DataException(
                    "The connector streams without having read the outbox. Restore the snapshot settings of the shipped connector file.");
        }
        if (!anchored && position >= anchor) {
            throw new DataException(
                    "The replication slot was replaced during the snapshot. Nothing is lost: restart the connector.");
        }
    }
}
