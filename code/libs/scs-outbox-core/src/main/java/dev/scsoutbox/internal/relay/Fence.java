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

    /** A session ends without a fault when it is shut out, closed for being idle, or its batches must shrink. */
    private static final int MAX_SESSIONS = 8;

    /** How long a broker's refusal to fence is believed. */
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

    /** The claim under which the receipt is known to be complete. It is null when the last transaction's outcome is unknown. */
    private Lease.@Nullable Claim knownUnder;

    /** What was read up to this time may since have been published and deleted by an earlier publisher. */
    private long takenOverAt;

    private long refusedUntil;

    /** What has last been said of the destination. An empty text says that it lacks nothing. */
    private @Nullable String said;

    private record Open(Fencing fencing, Fencing.Session session) {}

    Fence(String destination, OutboxMessageRepository store, Books books, FailureLog log, RelayClock clock) {
        this.destination = destination;
        this.store = store;
        this.books = books;
        this.log = log;
        this.clock = clock;
    }

    /** Returns false, with nothing sent, if the broker can't fence the destination and need not. */
    boolean send(Fencing fencing, List<PageEntry> run, Lease.Claim claim, BooleanSupplier permitted) {
        // A page has several lanes where one of its senders blocks for each message.
        if (!turn.tryLock()) {
            awaitTurn();
        }
        try {
            if (!fencing.isRequired() && clock.nanos() < refusedUntil) {
                return false;
            }
            for (int sessions = 0; sessions < MAX_SESSIONS; sessions++) {
                if (!permitted.getAsBoolean() || sendIn(session(fencing, claim), run, claim, permitted)) {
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

    /** Takes the store's claimant after the delete. If that is another relay, it may have moved the rows out of the delete's way. */
    void deletedDurably(Selection messages, @Nullable String claimant) {
        Receipt current = receipt;
        if (claimant != null && claimant.equals(receiptReadUnder)) {
            current.forget(messages);
        }
    }

    /** Another instance has had the lease, and has probably shut the session out. The next send need not find that out by failing. */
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
        // The first check spares a successor most needless takeovers. The second is what counts: nobody can write
        // behind it.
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

    private boolean sendIn(Fencing.Session session, List<PageEntry> run, Lease.Claim claim, BooleanSupplier permitted) {
        List<PageEntry> unsent = sift(run, claim);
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

    /** Settles the messages that an earlier transaction has published, and returns the others. */
    private List<PageEntry> sift(List<PageEntry> run, Lease.Claim claim) {
        for (PageEntry entry : run) {
            if (receipt.names(entry.delivery())) {
                receipt.add(entry.delivery(), entry.heldIn());
                entry.delivery().acknowledge();
            }
        }
        List<PageEntry> doubtful = run.stream()
                .filter(entry -> !entry.isAcknowledged() && entry.readAt() <= takenOverAt)
                .toList();
        if (!doubtful.isEmpty()) {
            Map<Long, String> pending = new HashMap<>();
            for (Selection queue : PageEntry.select(destination, doubtful)) {
                store.load(destination, queue.heldIn(), queue.positions())
                        .forEach(row -> pending.put(row.position(), row.id()));
            }
            // Another relay may have set them aside.
            checkClaim(claim);
            doubtful.stream()
                    .filter(entry -> !entry.id().equals(pending.get(entry.position())))
                    .forEach(PageEntry::vanish);
        }
        return run.stream().filter(entry -> !entry.isAcknowledged()).toList();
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
