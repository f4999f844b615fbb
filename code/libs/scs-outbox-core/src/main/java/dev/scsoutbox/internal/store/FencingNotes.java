package dev.scsoutbox.internal.store;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the publisher has found the broker to lack for fencing each destination, kept where any instance can show it. */
public record FencingNotes(SharedState state) {

    private static final String KIND = "fencing";
    private static final int MAX_LENGTH = 512;

    /**
     * Stores what a destination lacks, or with null removes the note. A space can separate the name from the text,
     * because a topic's name has none.
     */
    public void set(String destination, @Nullable String missing) {
        if (missing == null) {
            state.remove(KIND, destination);
        } else {
            String note = destination + " " + missing;
            state.put(KIND, destination, note.substring(0, Math.min(note.length(), MAX_LENGTH)));
        }
    }

    /** By destination. */
    public Map<String, String> all() {
        Map<String, String> notes = new TreeMap<>();
        state.all(KIND).stream().map(note -> note.split(" ", 2)).forEach(parts -> notes.put(parts[0], parts[1]));
        return notes;
    }
}
