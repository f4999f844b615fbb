package dev.scsoutbox.capture;

/** Hears of each stored message, on the caller's thread. For the library's own modules. */
public interface CaptureListener {

    /** Called after the insert; {@code committed} says that it had a transaction of its own, which has ended. */
    void captured(boolean committed);
}
