package dev.scsoutbox.debezium;

import java.util.Arrays;
import java.util.function.LongSupplier;
import org.apache.kafka.connect.errors.DataException;

/**
 * Proves that the stream goes on where the snapshot ended. Nothing holds a slot during a snapshot, and Debezium would
 * stream from a new one without noticing the gap. So each snapshot writes an anchor to the log and names it by a token,
 * and no later insert passes unless the stream has brought that anchor.
 */
final class Continuity {

    private static final long NO_SNAPSHOT = -1;

    private long anchor = NO_SNAPSHOT;
    private String token = "";
    private boolean anchored;
    private byte[] publications = new byte[0];

    /** Takes the anchor's position and its token, with a space between them; or, after an exclamation mark, why there is no snapshot. */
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

    /** By its token, since not every server reports the same position to the writer and to the stream. */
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

    /** A marker lets the application delete rows, which a changed publication may have kept from the stream. */
    void marker(byte[] currentPublications) {
        if (!Arrays.equals(publications, currentPublications)) {
            throw new DataException(
                    "A publication of the outbox has changed since the snapshot. Nothing is lost: restart the connector.");
        }
    }
}
