package dev.scsoutbox.capture;

/** Hears what the inbox did with each message. For the library's own modules. */
public interface InputListener {

    /** The result is {@code processed}, {@code duplicate} or {@code unidentified}. */
    void consumed(String binding, String result);
}
