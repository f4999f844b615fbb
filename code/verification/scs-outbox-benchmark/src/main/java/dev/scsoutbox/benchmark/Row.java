package dev.scsoutbox.benchmark;

import java.util.List;
import java.util.regex.Pattern;

/** Measurements in one unit, which are compared with the first. */
record Row(String description, String unit, List<Entry> entries) {

    record Entry(String name, Measurement measurement) {}

    interface Measurement {

        /** A warm-up may be shorter. */
        double take(boolean warmUp);
    }

    static Row of(String description, String unit, Entry... entries) {
        return new Row(description, unit, List.of(entries));
    }

    /** Keeps the entries whose names hold a match of the pattern. */
    Row only(String pattern) {
        return new Row(
                description,
                unit,
                entries.stream()
                        .filter(entry ->
                                Pattern.compile(pattern).matcher(entry.name()).find())
                        .toList());
    }
}
