package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.binder.Fencing;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Publishes to one destination in the broker's transactions, so that no earlier publisher can write after this one, and nothing
 * that has a receipt is sent twice. ADR 12 gives the protocol. Lanes call it, and it waits for the store and the broker.
 */
final class Fence {

    /**
     * How many sessions one send may use. It can need several without any fault, because a session ends when it is shut
     * out, when it is closed for being idle, or when its batches must shrink.
     */
    private static final int MAX_SESSIONS = 8;

    /** For how long after the broker has refused optional fencing the destination is published without asking again. */
    private static final long REFUSAL = TimeUnit.SECONDS.toNanos(30);

    private final String destination;
    private final OutboxMessageRepository store;
    private final Books books;
    private final FailureLog log;
    private final RelayClock clock;
    private final ReentrantLock turn = new ReentrantLock();
    private volatile Receipt receipt = new Receipt();
    private volatile @Nullable String receiptReadUnder;
    private volatile boolean keepsReceipts;
    private volatile boolean supplanted;
    private @Nullable Open open;

    /**
     * The claim under which {@link #receipt} is known to be complete. Null while the outcome of the last transaction is
     * unknown, which makes the next takeover read the receipt from the broker again.
     */
    private Lease.@Nullable Claim knownUnder;

    /**
     * When the receipt was last read, at a takeover. An earlier publisher may have published and deleted a message that
     * was read up to this time, so such a message is looked up in the store again before it is sent.
     */
    private long takenOverAt;

    private long refusedUntil;

    /** The note last stored about what the destination lacks for fencing. It is empty if nothing is lacking. */
    private @Nullable String said;

    private record Open(Fencing fencing, Fencing.Session session) {}

    Fence(String destination, OutboxMessageRepository store, Books books, FailureLog log, RelayClock clock) {
        this.destination = destination;
        this.store = store;
        this.books = books;
        this.log = log;
        this.clock = clock;
    }

    /**
     * Sends in the broker's transactions. Returns false, with nothing sent, if the broker can't fence the destination
     * and fencing is not required.
     */
    boolean send(Fencing fencing, List<PageEntry> part, Lease.Claim claim, BooleanSupplier permitted) {
        // Several lanes can get here at once: a page is split if one of its senders blocks for each message.
        if (!turn.tryLock()) {
            awaitTurn();
        }
        try {
            if (!fencing.isRequired() && clock.nanos() < refusedUntil) {
                return false;
            }
            for (int sessions = 0; sessions < MAX_SESSIONS; sessions++) {
                if (!permitted.getAsBoolean() || sendIn(session(fencing, claim), part, claim, permitted)) {
                    return true;
                }
            }
            throw SendFailure.unreachable("Another publisher keeps taking its transactional id");
        } catch (Fencing.Unavailable e) {
            say((fencing.isRequired() ? "Its messages wait, because " : "It is published without fencing, because ")
                    + e.getMessage());
            if (fencing.isRequired()) {
                throw SendFailure.unreachable(requireNonNull(said));
            }
            refusedUntil = clock.nanos() + REFUSAL;
            return false;
        } finally {
            turn.unlock();
        }
    }

    boolean keepsReceipts() {
        return keepsReceipts;
    }

    /**
     * Drops durably deleted messages from the receipt. {@code claimant} is the store's latest claim, read after the
     * delete. If that is not the claim under which the receipt was read, the messages stay in the receipt: another
     * relay may have moved their rows to another queue, where the delete missed them.
     */
    void deletedDurably(Selection messages, @Nullable String claimant) {
        Receipt current = receipt;
        if (claimant != null && claimant.equals(receiptReadUnder)) {
            current.forget(messages);
        }
    }

    /**
     * Notes that another instance has had the lease, and has probably shut this session out. The next send then begins
     * with a takeover, instead of failing first.
     */
    void supplant() {
        supplanted = true;
    }

    private void awaitTurn() {
        try {
            turn.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SendFailure.of(Hold.Reason.UNREACHABLE, e);
        }
    }

    private Fencing.Session session(Fencing fencing, Lease.Claim claim) {
        if (open != null && open.fencing().equals(fencing) && open.session().isOpen() && !supplanted) {
            return open.session();
        }
        close();
        supplanted = false;
        // The claim is checked before and after the takeover. The first check keeps a relay that has lost its claim
        // from needlessly shutting out its successor, in most cases. The second gives the guarantee: if the claim still
        // stands, every publisher with an earlier claim has been shut out.
        checkClaim(claim);
        Fencing.Session session = fencing.takeOver(books.outboxId(), books.canUseReceipts());
        try {
            checkClaim(claim);
            boolean receipts = session.lacksForReceipts().isEmpty();
            if (!claim.equals(knownUnder) || receipts != keepsReceipts) {
                Receipt inherited = receipts ? Receipt.decode(session.readReceipt()) : new Receipt();
                inherited.forget(books.goneForGood(inherited.ids()));
                receipt = inherited;
                receiptReadUnder = claim.name();
                keepsReceipts = receipts;
                takenOverAt = clock.nanos();
                knownUnder = claim;
            }
            say(session.lacksForReceipts()
                    .map(missing -> "It is fenced, but a crash may repeat messages, because " + missing)
                    .orElse(""));
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
        open = new Open(fencing, session);
        return session;
    }

    private boolean sendIn(
            Fencing.Session session, List<PageEntry> part, Lease.Claim claim, BooleanSupplier permitted) {
        List<PageEntry> unsent = sift(part, claim);
        Lease.Claim before = knownUnder;
        knownUnder = null;
        try {
            if (unsent.isEmpty()
                    || session.send(
                            unsent.stream().map(PageEntry::delivery).toList(), permitted, receipt::encodeWith)) {
                knownUnder = before;
                return true;
            }
            close();
            return false;
        } catch (RuntimeException e) {
            // A refusal is the one failure after which the transaction is known not to have committed.
            knownUnder = e instanceof SendFailure failure && failure.reason() == Hold.Reason.REFUSED ? before : null;
            close();
            throw e;
        } finally {
            if (keepsReceipts) {
                unsent.stream()
                        .filter(PageEntry::isAcknowledged)
                        .forEach(entry -> receipt.add(entry.delivery(), entry.heldIn()));
            }
        }
    }

    /**
     * Returns the messages that still have to be sent. The others are marked as acknowledged, because the receipt names
     * them or because their rows have left the outbox.
     */
    private List<PageEntry> sift(List<PageEntry> part, Lease.Claim claim) {
        for (PageEntry entry : part) {
            if (receipt.names(entry.delivery())) {
                receipt.add(entry.delivery(), entry.heldIn());
                entry.delivery().acknowledge();
            }
        }
        List<PageEntry> doubtful = part.stream()
                .filter(entry -> !entry.isAcknowledged() && entry.readAt() <= takenOverAt)
                .toList();
        if (!doubtful.isEmpty()) {
            Map<Long, String> pending = new HashMap<>();
            for (Selection queue : PageEntry.select(destination, doubtful)) {
                store.load(destination, queue.heldIn(), queue.positions())
                        .forEach(row -> pending.put(row.position(), row.id()));
            }
            // A row may also be missing because another relay has set it aside. The claim check rules that out.
            checkClaim(claim);
            doubtful.stream()
                    .filter(entry -> !entry.id().equals(pending.get(entry.position())))
                    .forEach(PageEntry::vanish);
        }
        return part.stream().filter(entry -> !entry.isAcknowledged()).toList();
    }

    private void checkClaim(Lease.Claim claim) {
        claim.guard(() -> {
            claim.check(store.list(List.of()).claimant());
            return claim;
        });
    }

    private void say(String text) {
        if (!text.equals(said)) {
            books.note(destination, text.isEmpty() ? null : text);
            said = text;
            if (!text.isEmpty()) {
                log.fencing(destination, text);
            }
        }
    }

    private void close() {
        if (open != null) {
            open.session().close();
            open = null;
        }
    }
}
