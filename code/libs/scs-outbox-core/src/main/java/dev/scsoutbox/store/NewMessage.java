package dev.scsoutbox.store;

/** A message to store. The store adds its position and the time. */
public record NewMessage(String id, String bindingName, String destination, String headers, byte[] payload) {

    /** The most characters in the name of a binding or a destination. */
    public static final int MAX_NAME_LENGTH = 256;

    @Override
    public String toString() {
        return "NewMessage " + id;
    }
}
