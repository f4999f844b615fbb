package dev.scsoutbox.internal.relay;

/**
 * What the relay remembers of a destination's holds, which themselves live in the store.
 *
 * @param exist whether there may be any
 * @param dueAt when to look at them again
 * @param giveWayAt when one is due that only another instance can end
 */
record Holds(boolean exist, Gate gate, long dueAt, long giveWayAt) {
    static final Holds NONE = new Holds(false, Gate.OPEN, RelayClock.NEVER, RelayClock.NEVER);

    /** Nothing is sent until they have been read. */
    static final Holds UNKNOWN = new Holds(true, Gate.SHUT, 0, RelayClock.NEVER);

    /** What the hold of the whole destination allows. */
    enum Gate {
        /** There is none. */
        OPEN,
        /** It is due, and ends when a message passes. */
        ON_TRIAL,
        SHUT
    }

    Holds dueBy(long time) {
        return new Holds(exist, gate, Math.min(dueAt, time), giveWayAt);
    }

    Holds with(Gate other) {
        return new Holds(exist, other, dueAt, giveWayAt);
    }

    Holds havingGivenWay() {
        return new Holds(exist, gate, dueAt, RelayClock.NEVER);
    }
}
