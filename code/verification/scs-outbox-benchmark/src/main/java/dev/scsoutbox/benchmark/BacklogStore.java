package dev.scsoutbox.benchmark;

import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.store.NewMessage;
import java.util.List;
import java.util.Map;

/** A new database, which is dropped when it is closed. */
interface BacklogStore extends AutoCloseable {

    /** A bare loop's row. Its headers are lines of names and values, or empty. */
    record Bare(long id, byte[] key, byte[] value, String headers) {}

    Technology technology();

    /** What points an application at it. */
    Map<String, Object> properties();

    /** Adds rows to the outbox in bulk, as capture would have written them. */
    void addToOutbox(List<NewMessage> messages);

    void addToBare(List<Bare> rows);

    List<Bare> readBare(long after, int limit);

    void deleteBare(long first, long last);

    /** Lets the database write out what was added, so that it doesn't do so during a measurement. */
    void settle();

    @Override
    void close();
}
