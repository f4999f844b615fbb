package dev.scsoutbox.benchmark;

import java.util.List;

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
}
