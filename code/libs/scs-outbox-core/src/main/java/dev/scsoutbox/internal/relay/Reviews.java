package dev.scsoutbox.internal.relay;

import org.jspecify.annotations.Nullable;

/** Decides when one destination's holds are read again, and how many of their messages are then tried. */
final class Reviews {
    /** After this many reviews in a row new messages get a turn, so that retries can't starve them. */
    private static final int MAX_IN_A_ROW = 20;

    private static final int WINDOW_GROWTH = 8;

    private final RelayParts parts;
    private Holds holds = Holds.NONE;
    private int window = 1;
    private int inARow;
    private long lastAt;
    private Lease.@Nullable Claim lastUnder;

    Reviews(RelayParts parts) {
        this.parts = parts;
    }

    Holds holds() {
        return holds;
    }

    void learn(Holds latest) {
        holds = latest;
    }

    /**
     * Notes that a survey has found holds. An operator may have changed them, so a review is scheduled, but no sooner
     * than {@code interval} after the last one.
     */
    void sawHolds(long interval, boolean insists) {
        if (!holds.exist()) {
            holds = Holds.UNKNOWN;
        } else if (insists || parts.clock().nanos() >= lastAt + interval) {
            holds = holds.dueBy(lastAt + interval);
        }
    }

    boolean isDue(boolean hasNewMessages, boolean mayFlow) {
        // Review the holds before a run sends new messages: between two runs, another relay may have stored holds under
        // another grouping strategy.
        boolean outdated =
                holds.exist() && hasNewMessages && !parts.lease().claim().equals(lastUnder);
        boolean newOnesFirst = inARow >= MAX_IN_A_ROW && hasNewMessages && mayFlow;
        return outdated || (parts.clock().nanos() >= holds.dueAt() && !newOnesFirst);
    }

    /** Notes that a review begins, and returns how many set-aside messages it may try. */
    int begin() {
        inARow++;
        lastAt = parts.clock().nanos();
        lastUnder = parts.lease().claim();
        return window;
    }

    void newMessagesHadTheirTurn() {
        inARow = 0;
    }

    /**
     * Adjusts how many messages the next retry takes. After a failure it takes one, since that will probably fail
     * again, and after each successful retry it takes more.
     */
    void note(Page finished) {
        if (finished.hasFailures()) {
            window = 1;
        } else if (finished.isRetry()) {
            window = Math.min(Share.MAX_ROWS, WINDOW_GROWTH * window);
        }
    }
}
