package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Listing;
import java.util.Arrays;

/** Cuts a listing into pages that are bounded in rows and bytes. */
final class Cursor {

    private final long heldIn;
    private final Listing listing;
    private int next;

    Cursor(long heldIn, Listing listing) {

        this.heldIn = heldIn;
        this.listing = listing;
    }

    long heldIn() {
        return heldIn;
    }

    boolean hasNext() {
        return next < listing.positions().length;
    }

    /** Returns the position of at least one message, however large. */
    long[] next(int maxRows, long maxBytes) {
        int start = next;
        long bytes = listing.sizes()[next++];
        while (hasNext() && next - start < maxRows && bytes + listing.sizes()[next] <= maxBytes) {
            bytes += listing.sizes()[next++];
        }
        return Arrays.copyOfRange(listing.positions(), start, next);
    }
}
