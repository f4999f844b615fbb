package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Selection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts what one relay has published, by destination, until the counts are taken. */
public final class Tally {

    /** Beyond this, a destination goes uncounted until others have been taken. */
    private static final int MAX_DESTINATIONS = 10_000;

    /**
     * How many messages were published to a destination. {@code since} is the {@link System#nanoTime} at which the
     * first of them was counted.
     */
    public record Count(String destination, long messages, long since) {}

    private final Map<String, Count> counts = new LinkedHashMap<>();

    synchronized void add(List<Selection> published) {
        for (Selection some : published) {
            if (counts.size() < MAX_DESTINATIONS || counts.containsKey(some.destination())) {
                counts.merge(
                        some.destination(),
                        new Count(some.destination(), some.ids().size(), System.nanoTime()),
                        (first, next) ->
                                new Count(first.destination(), first.messages() + next.messages(), first.since()));
            }
        }
    }

    /** Removes and returns the oldest count. */
    synchronized Optional<Count> take() {
        return counts.keySet().stream().findFirst().map(counts::remove);
    }
}
