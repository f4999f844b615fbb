package dev.scsoutbox.internal.relay;

/**
 * What the relay remembers of a destination's holds, which themselves live in the store.
 *
 * @param exist whether there may be any
 * @param dueAt when to look at them again
 * @param giveWayAt when a hold becomes due that waits for something this instance lacks, so that another should try
 */
record Holds(boolean exist, Gate gate, long dueAt, long giveWayAt) {
    static final Holds NONE = new Holds(false, Gate.OPEN, RelayClock.NEVER, RelayClock.NEVER);

    /** The holds have yet to be read from the store, and nothing is sent until then. */
    static final Holds UNKNOWN = new Holds(true, Gate.SHUT, 0, RelayClock.NEVER);

    /** What the hold of the whole destination allows. */
    enum Gate {
        /** The destination as a whole is not held. */
        OPEN,
        /** The hold is due. One message is sent as a trial, and the hold ends if the destination proves to work. */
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
