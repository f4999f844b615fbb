package dev.scsoutbox.operations;

import dev.scsoutbox.internal.store.SharedState;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who is publishing and how fast, kept in the store so that any instance can tell. All times are the store's. */
record Activity(SharedState state) {

    /** How often a publishing instance writes. */
    static final Duration PERIOD = Duration.ofSeconds(3);

    private static final String PUBLISHER = "publisher";
    private static final String RATE = "rate";

    /**
     * The time constant of a rate, which is a moving average: a message's weight falls by a factor of e in this time.
     */
    private static final double FADING_SECONDS = 10;

    private static final Duration REMEMBERED_FOR = Duration.ofDays(1);

    /** A stored rate. It starts to decay at {@code fadesAt}, the time by which the next write is expected. */
    private record Rate(double perSecond, long writtenAt, long fadesAt, String destination) {

        static Rate parse(String stored) {
            String[] parts = stored.split(" ", 4);
            return new Rate(Double.parseDouble(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]), parts[3]);
        }

        String format() {
            return perSecond + " " + writtenAt + " " + fadesAt + " " + destination;
        }
    }

    /** Notes that this instance is publishing. The note lasts long enough to outlive one missed write. */
    void notePublisher(String instance, Instant now) {
        state.put(
                PUBLISHER,
                PUBLISHER,
                now.plus(PERIOD.multipliedBy(5).dividedBy(2)).toEpochMilli() + " " + instance);
    }

    Optional<String> publisher(Instant now) {
        return state.get(PUBLISHER, PUBLISHER)
                .map(stored -> stored.split(" ", 2))
                .filter(parts -> Long.parseLong(parts[0]) > now.toEpochMilli())
                .map(parts -> parts[1]);
    }

    /** Adds messages that were published over this span of time to what other instances have noted. */
    void notePublished(String destination, long messages, Duration span, Instant now) {
        long millis = Math.max(span.toMillis(), PERIOD.toMillis());
        double own = messages * 1000.0 / millis;
        double rate = state.get(RATE, destination)
                .map(Rate::parse)
                .map(last ->
                        last.perSecond() * faded(now.toEpochMilli() - last.writtenAt()) + own * (1 - faded(millis)))
                .orElse(own);
        state.put(
                RATE,
                destination,
                new Rate(rate, now.toEpochMilli(), now.toEpochMilli() + millis, destination).format());
    }

    /** Messages a second, for each destination that has had any of late. */
    Map<String, Double> rates(Instant now) {
        return all().collect(Collectors.toMap(
                Rate::destination,
                rate -> Math.round(100 * rate.perSecond() * faded(now.toEpochMilli() - rate.fadesAt())) / 100.0));
    }

    void forgetIdleDestinations(Instant now) {
        all().filter(rate -> rate.fadesAt() < now.minus(REMEMBERED_FOR).toEpochMilli())
                .forEach(rate -> state.remove(RATE, rate.destination()));
    }

    private Stream<Rate> all() {
        return state.all(RATE).stream().map(Rate::parse);
    }

    private static double faded(long millis) {
        return Math.exp(-Math.max(0, millis) / 1000.0 / FADING_SECONDS);
    }
}
