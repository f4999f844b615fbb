package dev.scsoutbox.debezium;

import java.util.Arrays;
import java.util.function.LongSupplier;
import org.apache.kafka.connect.errors.DataException;

/**
 * Proves that the connector's stream continues where its snapshot ended.
 *
 * <p>Nothing holds the replication slot during a snapshot, so the slot can be replaced then, and Debezium would stream
 * from the new one without noticing the gap. So each snapshot writes an anchor, a message with a random token, to the
 * database's log. An insert that comes after the anchor is accepted only if the stream has delivered that anchor.
 */
final class Continuity {

    private static final long NO_SNAPSHOT = -1;

    private long anchor = NO_SNAPSHOT;
    private String token = "";
    private boolean anchored;
    private byte[] publications = new byte[0];

    /**
     * Notes a new snapshot. {@code name} is the anchor's position in the log and its token, separated by a space. If
     * the snapshot was refused, it is an exclamation mark followed by the reason.
     */
    void snapshot(String name, byte[] currentPublications) {
        if (name.startsWith("!")) {
            throw new DataException(name.substring(1));
        }
        String[] parts = name.split(" ", 2);
        if (parts.length < 2) {
            throw new DataException(
                    "The outbox's snapshot function is older than this plug-in. Nothing is lost: deploy the application, and restart the connector.");
        }
        token = parts[1];
        publications = currentPublications;
        anchor = Long.parseLong(parts[0]);
        anchored = false;
    }

    /**
     * Recognizes the anchor by its token, because not every server reports the same log position to the writer and to
     * the stream.
     */
    void message(String content) {
        anchored |= content.equals(token);
    }

    void insert(LongSupplier position) {
        if (anchor == NO_SNAPSHOT) {
            throw new DataException(
                    "The connector streams without having read the outbox. Restore the snapshot settings of the shipped connector file.");
        }
        if (!anchored && position.getAsLong() >= anchor) {
            throw new DataException(
                    "The replication slot was replaced during the snapshot. Nothing is lost: restart the connector.");
        }
    }

    /**
     * Refuses a marker if the publications have changed since the snapshot. A marker lets the application delete rows,
     * and the change may have kept some of those rows out of the stream.
     */
    void marker(byte[] currentPublications) {
        if (!Arrays.equals(publications, currentPublications)) {
            throw new DataException(
                    "A publication of the outbox has changed since the snapshot. Nothing is lost: restart the connector.");
        }
    }
}
