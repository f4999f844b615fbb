package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import java.util.Arrays;

/** Cuts a listing into pages that are bounded in rows and bytes. */
final class Cursor {

    private final String destination;
    private final long mark;
    private final Listing listing;
    private int next;

    Cursor(String destination, long mark, Listing listing) {
        this.destination = destination;
        this.mark = mark;
        this.listing = listing;
    }

    long mark() {
        return mark;
    }

    boolean hasNext() {
        return next < listing.positions().length;
    }

    /** Returns at least one message, however large. */
    Selection next(int maxRows, long maxBytes) {
        int start = next;
        long bytes = listing.sizes()[next++];
        while (hasNext() && next - start < maxRows && bytes + listing.sizes()[next] <= maxBytes) {
            bytes += listing.sizes()[next++];
        }
        return new Selection(destination, mark, Arrays.copyOfRange(listing.positions(), start, next));
    }
}
