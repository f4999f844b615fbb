package dev.scsoutbox.store;

import java.util.UUID;

/** A message to store. The store adds its position and the time.  */
public record NewMessage(String id, String bindingName, String destination, String headers, byte[] payload) {

    /** The most characters in the name of a binding or a destination. */
    public static final int MAX_NAME_LENGTH = 256;

    @Override
    public String toString() {
        return "NewMessage " + id;
    }

    /**
     * Returns a version 7 UUID. Its time prefix plays no part in ordering messages, and only keeps inserts at one end
     * of the primary key's index.
     */
    public static String newId() {
        UUID random = UUID.randomUUID();
        long high = (System.currentTimeMillis() << 16) | 0x7000 | (random.getMostSignificantBits() & 0x0fff);
        return new UUID(high, random.getLeastSignificantBits()).toString();
    }
}
