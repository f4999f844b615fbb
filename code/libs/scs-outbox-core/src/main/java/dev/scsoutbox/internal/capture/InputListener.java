package dev.scsoutbox.internal.capture;

/** Hears what the inbox did with each message. */
public interface InputListener {

    /** The result is {@code processed}, {@code duplicate} or {@code unidentified}. */
    void consumed(String binding, String result);
}
