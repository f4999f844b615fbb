package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Listing.Entry;
import dev.scsoutbox.store.StoredMessage;
import dev.scsoutbox.store.Stretch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One reading of the store, for many queues at once. It lists the messages, loads the content that the listing didn't
 * include, and decodes them. It writes nothing.
 */
final class Fetch {
    /**
     * What is wanted of one queue.
     *
     * @param listed the entries left over from an earlier listing. The queue isn't listed again until they are used up
     * @param taken the positions that the relay has already, in ascending order
     */
    record Ask(Stretch stretch, List<Entry> listed, long[] taken, int rows, long bytes) {
        static Ask first(String destination, long heldIn, int rows, long bytes) {
            return new Ask(
                    new Stretch(destination, heldIn, Stretch.HEAD, rows, Stretch.HEAD, bytes / rows),
                    List.of(),
                    new long[0],
                    rows,
                    bytes);
        }
    }

    /**
     * What was read from one queue.
     *
     * @param listed the entries that were listed but not read this time, and are left for a later fetch
     * @param scan null if the queue wasn't listed
     */
    record Answer(
            List<PageEntry> messages,
            List<Entry> listed,
            @Nullable Scan scan) {}

    /**
     * What a listing has shown of a queue.
     *
     * @param floor up to this position the queue has no message but those listed, nor ever will
     * @param full whether the listing reached its limit
     * @param bare whether the listing included no message's content
     */
    record Scan(long floor, String era, boolean empty, boolean full, boolean bare) {}

    private final RelayParts parts;
    private final Lease.Claim claim;
    private final long startedAt;
    private long bytesLeft = Share.MAX_BYTES;

    Fetch(RelayParts parts, Lease.Claim claim) {
        this.parts = parts;
        this.claim = claim;
        this.startedAt = parts.clock().nanos();
    }

    List<Answer> answer(List<Ask> asks) {
        List<Stretch> stretches = asks.stream()
                .filter(ask -> ask.listed().isEmpty())
                .map(Ask::stretch)
                .toList();
        Listing listing = stretches.isEmpty()
                ? new Listing(List.of(), claim.name())
                : parts.store().list(stretches);
        // If another relay has claimed the store, it may have set messages aside. The later messages of their groups
        // would then be listed first and overtake them.
        claim.check(listing.claimant());
        Iterator<List<Entry>> listed = listing.stretches().iterator();
        List<Answer> answers = new ArrayList<>();
        for (Ask ask : asks) {
            if (ask.listed().isEmpty()) {
                List<Entry> all = listed.next();
                List<Entry> fresh = ask.taken().length == 0
                        ? all
                        : all.stream()
                                .filter(entry -> Arrays.binarySearch(ask.taken(), entry.position()) < 0)
                                .toList();
                answers.add(read(ask, fresh, scan(ask.stretch(), all, listing)));
            } else {
                answers.add(read(ask, ask.listed(), null));
            }
        }
        return answers;
    }

    /**
     * Throws if another relay has claimed the store. Otherwise no other relay has changed holds since this claim was
     * made, so what was read before this call is valid.
     */
    void checkClaim() {
        claim.check(parts.store().list(List.of()).claimant());
    }

    private static Scan scan(Stretch stretch, List<Entry> all, Listing listing) {
        boolean full = all.size() >= stretch.limit();
        long floor = full ? Math.min(listing.settled(), all.get(all.size() - 1).position()) : listing.settled();
        return new Scan(
                Math.max(stretch.after(), floor),
                listing.era(),
                all.isEmpty(),
                full,
                all.stream().allMatch(entry -> entry.content() == null));
    }

    /**
     * Reads as many of the listed messages as the ask allows. A queue gets at least one message, however large, unless
     * earlier queues have used up the fetch's bytes.
     */
    private Answer read(Ask ask, List<Entry> listed, @Nullable Scan scan) {
        int count = 0;
        for (long bytes = 0; count < Math.min(listed.size(), ask.rows()) && bytesLeft > 0; count++) {
            long size = listed.get(count).size();
            bytes += size;
            if (count > 0 && bytes > ask.bytes()) {
                break;
            }
            bytesLeft -= size;
        }
        List<StoredMessage> rows = contentOf(ask.stretch(), listed.subList(0, count));
        List<PageEntry> messages = parts.reader().read(rows, ask.stretch().heldIn());
        messages.forEach(message -> message.readAt(startedAt));
        return new Answer(messages, List.copyOf(listed.subList(count, listed.size())), scan);
    }

    private List<StoredMessage> contentOf(Stretch queue, List<Entry> entries) {
        List<StoredMessage> rows = new ArrayList<>(entries.size());
        LongStream.Builder bare = LongStream.builder();
        for (Entry entry : entries) {
            if (entry.content() != null) {
                rows.add(entry.content());
            } else {
                bare.add(entry.position());
            }
        }
        if (rows.size() < entries.size()) {
            rows.addAll(parts.store()
                    .load(queue.destination(), queue.heldIn(), bare.build().toArray()));
            rows.sort(Comparator.comparingLong(StoredMessage::position));
        }
        if (rows.size() < entries.size()) {
            checkClaim();
        }
        return rows;
    }
}
