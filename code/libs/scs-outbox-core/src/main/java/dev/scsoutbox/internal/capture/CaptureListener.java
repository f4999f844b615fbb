package dev.scsoutbox.internal.capture;

/** Hears of each stored message, on the caller's thread. */
public interface CaptureListener {

    /**
     * Called after the insert.
     *
     * @param nanos how long checking, encoding and storing took
     * @param committed whether it had a transaction of its own, which has ended
     */
    void captured(long nanos, boolean committed);
}
