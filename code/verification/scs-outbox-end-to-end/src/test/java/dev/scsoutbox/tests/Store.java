package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** An empty database, and what an operator could do to it by hand. */
interface Store {

    /** A row as InditexTech's scs-outbox writes it. */
    record OriginalRow(
            String id, String binding, String destination, Instant capturedAt, String headers, byte[] payload) {

        static OriginalRow of(String binding, String destination, Instant capturedAt, String payload) {
            String headers = """
                    {"id":"%s","timestamp":%d,"contentType":"application/json","scs-outbox-serialization-engine":"none"}""";
            return new OriginalRow(
                    UUID.randomUUID().toString(),
                    binding,
                    destination,
                    capturedAt,
                    headers.formatted(UUID.randomUUID(), capturedAt.toEpochMilli()),
                    payload.getBytes(UTF_8));
        }
    }

    /** What points an application at it. */
    void configure(App.Builder app);

    long pending();

    long holds();

    /** In the order of capture. */
    List<String> ids();

    String headers(String id);

    void setHeaders(String id, String headers);

    void delete(String id);

    void deleteHolds();

    void deleteLock();

    void createAsOriginal();

    void insertAsOriginal(OriginalRow row);

    void setPayload(String id, byte[] payload);

    /** By id, with the columns' names in lower case and without underscores. JSON is given as text. */
    Map<String, Map<String, Object>> archive();

    void createArchiveAsOriginal();

    /** Makes every write to the archive fail. */
    void breakArchive();

    /** Runs something while a move of the message out of the table fails at its second write. */
    void whileMovesFail(String id, String table, Runnable work);
}
