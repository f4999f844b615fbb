package dev.scsoutbox.chaos;

import dev.scsoutbox.store.StoredMessage;
import java.util.List;
import java.util.Map;

/** A new database with the business's tables, which instances reach through a proxy. */
interface Site {

    List<String> settings();

    Proxy proxy();

    /** The steps of capture and relay, each with a text that its request has. */
    Map<String, String> steps();

    List<Books.Transaction> transactions();

    /** What a consumer has done. */
    List<String> effects();

    long pending(List<String> destinations);

    /** How many messages wait in held groups. */
    long marked();

    void createAsOriginal();

    /** Adds rows in bulk, perhaps with only the original's fields. */
    void add(List<StoredMessage> rows, boolean asOriginal);

    void deleteLock();

    void kill();

    void restart();
}
