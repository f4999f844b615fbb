package dev.scsoutbox;

import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.ClaimLostException;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import dev.scsoutbox.store.Stretch;
import dev.scsoutbox.store.UnusableTransaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.javacrumbs.shedlock.core.LockProvider;
import org.jspecify.annotations.Nullable;

/**
 * A store for the outbox. Define a bean of this type to use a store of your own.
 *
 * <p><b>Positions.</b> The store gives each message a position at insert, greater than that of every message inserted
 * before it, on any connection. A position becomes visible at commit, so a smaller one can appear later.
 * A store that is restored or emptied may give a position out again, so every write also checks the ids.
 *
 * <p><b>Held groups.</b> The relay sets the messages of a held group aside, which takes them out of the way of the others.
 * Each message's {@code heldIn} is the number of the group in which it waits, and at first {@link Selection#NOT_HELD}.
 *
 * <p><b>Claims.</b> The methods that change holds name a relay. They throw {@link ClaimLostException}, and change nothing,
 * unless that relay made the latest {@link #claim}; none takes effect after a later claim has returned. With {@code null}
 * they need no claim.
 *
 * <p><b>Transactions.</b> Only {@link #save} joins the caller's. Every other method is durable by itself, sees only
 * committed messages, and neither waits for a business transaction nor makes one wait. Each is atomic, unless it says
 * otherwise. Failures are thrown.
 */
public interface OutboxMessageRepository {

    /**
     * The key under which a transaction manager binds this store's connection or session, such as its
     * {@code DataSource}.
     */
    Object resourceKey();

    /**
     * Returns a problem with the current transaction that only the store can detect, if there is one. It is called at a
     * transaction's first send, once the library has found a writable transaction under the {@link #resourceKey}.
     */
    default Optional<UnusableTransaction> checkTransaction() {
        return Optional.empty();
    }

    /** Stores at least one message in the current transaction, with ascending positions in this order. */
    void save(List<NewMessage> messages);

    /**
     * Stores and commits messages independently of any running transaction. The list may be empty. When called from a
     * callback of a transaction that has ended, it should use and commit that transaction's connection, because waiting
     * for a second connection can deadlock the pool.
     */
    void saveAndCommit(List<NewMessage> messages);

    /** Counts the messages: exactly up to the limit, and by an estimate above it, so that it is always cheap. */
    long count(int exactUpTo);

    /** Finds the destinations with work, in a time that doesn't grow with the backlog. */
    Backlog backlog();

    /**
     * Lists the messages in each stretch, reading each stretch from one snapshot. There may be no stretches. Only
     * messages whose commit is durable are listed.
     */
    Listing list(List<Stretch> stretches);

    /** Loads the messages that now have exactly these positions, in ascending order. */
    List<StoredMessage> load(String destination, long heldIn, long[] positions);

    /**
     * Deletes exactly these messages, and none that lie between them. A failure, or a crash of the store soon after,
     * may leave some.
     */
    void delete(List<Selection> messages);

    /**
     * Deletes the messages so that no crash brings one back. A store must override this unless its {@link #delete}
     * already guarantees that.
     */
    default void deleteDurably(List<Selection> messages) {
        delete(messages);
    }

    /** Makes this the only relay that can change holds. */
    void claim(String relay);

    /** Inserts or replaces holds, and sets messages aside. {@code setAside} has the messages for each group number. */
    void hold(@Nullable String claimant, Collection<Hold> holds, Map<Long, Selection> setAside);

    /** Returns the holds that exist for these groups. */
    List<Hold> holds(String destination, Collection<Long> groups);

    /** Returns the holds with the earliest next attempts, in that order, leaving out that of the whole destination. */
    List<Hold> nextGroupHolds(String destination, int limit);

    /** Deletes the holds of these groups, of which there is at least one. */
    void endHolds(@Nullable String claimant, String destination, Collection<Long> groups);

    /**
     * Puts a destination's set-aside messages back in line, and deletes its holds. If it fails partway, the messages
     * that stay set aside must be the first ones of their groups.
     */
    void clearHolds(@Nullable String claimant, String destination);

    /** The provider to lock with where the application has no {@link LockProvider} bean. */
    default Optional<LockProvider> lockProvider() {
        return Optional.empty();
    }
}
