package dev.scsoutbox.internal.relay;

import org.jspecify.annotations.Nullable;

/** Decides when one destination's holds are read again, and how many of their messages are then tried. */
final class Reviews {
    /** Retries take turns with new messages, so that neither starves the other. */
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

    /** Says that a survey has seen holds. An operator may have changed them, so they are reviewed, but not too often. */
    void sawHolds(long interval, boolean insists) {
        if (!holds.exist()) {
            holds = Holds.UNKNOWN;
        } else if (insists || parts.clock().nanos() >= lastAt + interval) {
            holds = holds.dueBy(lastAt + interval);
        }
    }

    boolean isDue(boolean hasNewMessages, boolean mayFlow) {
        // Between two runs, another relay may have held groups under another strategy.
        boolean outdated =
                holds.exist() && hasNewMessages && !parts.lease().claim().equals(lastUnder);
        boolean newOnesFirst = inARow >= MAX_IN_A_ROW && hasNewMessages && mayFlow;
        return outdated || (parts.clock().nanos() >= holds.dueAt() && !newOnesFirst);
    }

    /** Returns how many set-aside messages the review may try. */
    int begin() {
        inARow++;
        lastAt = parts.clock().nanos();
        lastUnder = parts.lease().claim();
        return window;
    }

    void newMessagesHadTheirTurn() {
        inARow = 0;
    }

    /** A retry begins with one message, since that will probably fail again, and takes more after each success. */
    void note(Page finished) {
        if (finished.hasFailures()) {
            window = 1;
        } else if (finished.isRetry()) {
            window = Math.min(Share.MAX_ROWS, WINDOW_GROWTH * window);
        }
    }
}
