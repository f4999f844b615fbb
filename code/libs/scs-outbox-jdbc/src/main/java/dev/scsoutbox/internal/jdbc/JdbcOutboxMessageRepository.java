package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.store.Backlog;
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
import java.util.UUID;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import net.javacrumbs.shedlock.support.Utils;
import org.jspecify.annotations.Nullable;

/** The outbox in a SQL database. Capture uses the application's pool, and the relay its own if it has one. */
final class JdbcOutboxMessageRepository implements OutboxMessageRepository {

    private static final int PUT_BACK_AT_A_TIME = 10_000;

    private final CallersConnection caller;
    private final Insert<NewMessage> insert;
    private final Database relay;
    private final MessageTable messages;
    private final HoldTable holds;
    private final StateTable state;
    private final Queues queues;
    private final String lockTable;
    private final boolean flushes;

    /**
     * {@code flushes} is set for a server that shows a commit before it is on disk. Each listing that finds messages
     * then forces those commits to disk, so that a crash can't undo a message that was published.
     */
    JdbcOutboxMessageRepository(
            CallersConnection caller, Insert<NewMessage> insert, Database relay, Tables tables, boolean flushes) {
        this.lockTable = tables.lock();
        this.flushes = flushes;
        this.caller = caller;
        this.insert = insert;
        this.relay = relay;
        this.messages = new MessageTable(relay, tables);
        this.holds = new HoldTable(relay, tables);
        this.state = new StateTable(relay, tables);
        SurveyQuery survey = new SurveyQuery(relay, tables);
        this.queues = relay.dialect() instanceof PostgresDialect
                ? new PostgresQueues(relay, tables, state, survey)
                : new StandardQueues(relay, messages, state, survey);
    }

    @Override
    public Object resourceKey() {
        return caller.dataSource();
    }

    @Override
    public Optional<UnusableTransaction> checkTransaction() {
        return caller.check();
    }

    @Override
    public void save(List<NewMessage> sent) {
        caller.inCurrentTransaction(insert.of(sent));
    }

    @Override
    public void saveAndCommit(List<NewMessage> sent) {
        caller.inOwnTransaction(insert.of(sent));
    }

    @Override
    public long count(int exactUpTo) {
        return relay.call(() -> messages.count(exactUpTo));
    }

    @Override
    public Backlog backlog() {
        return queues.survey();
    }

    @Override
    public Listing list(List<Stretch> stretches) {
        Listing listing = queues.list(stretches);
        if (flushes && !listing.stretches().stream().allMatch(List::isEmpty)) {
            relay.flush(state::flush);
        }
        return listing;
    }

    @Override
    public List<StoredMessage> load(String destination, long heldIn, long[] positions) {
        return relay.call(() -> messages.load(destination, heldIn, positions));
    }

    @Override
    public void delete(List<Selection> selections) {
        queues.delete(selections, false);
    }

    @Override
    public void deleteDurably(List<Selection> selections) {
        queues.delete(selections, true);
    }

    @Override
    public void claim(String claimant) {
        relay.runUnlocked(() -> state.claim(claimant));
    }

    @Override
    public void hold(@Nullable String claimant, Collection<Hold> newHolds, Map<Long, Selection> setAside) {
        relay.run(() -> {
            state.lockClaim(claimant);
            if (!newHolds.isEmpty()) {
                holds.save(newHolds);
            }
            setAside.forEach((heldIn, selection) -> messages.setAside(selection, heldIn));
        });
    }

    @Override
    public List<Hold> holds(String destination, Collection<Long> groups) {
        return relay.call(() -> holds.find(destination, groups));
    }

    @Override
    public List<Hold> nextGroupHolds(String destination, int limit) {
        return relay.call(() -> holds.nextGroupHolds(destination, limit));
    }

    @Override
    public void endHolds(@Nullable String claimant, String destination, Collection<Long> groups) {
        relay.run(() -> {
            state.lockClaim(claimant);
            holds.delete(destination, groups);
        });
    }

    /**
     * Puts messages back by their listed positions, since an update by range could wait for a business transaction's
     * new row.
     */
    @Override
    public void clearHolds(@Nullable String claimant, String destination) {
        relay.run(() -> {
            state.lockClaim(claimant);
            for (var heldIn = messages.anyHeldGroup(destination);
                    heldIn.isPresent();
                    heldIn = messages.anyHeldGroup(destination)) {
                long[] positions = messages.list(destination, heldIn.get(), PUT_BACK_AT_A_TIME).stream()
                        .mapToLong(Listing.Entry::position)
                        .toArray();
                if (positions.length > 0) {
                    messages.putBack(destination, heldIn.get(), positions);
                }
            }
            holds.deleteAll(destination);
        });
    }

    @Override
    public Optional<LockProvider> lockProvider() {
        return Optional.of(new JdbcTemplateLockProvider(JdbcTemplateLockProvider.Configuration.builder()
                .withJdbcTemplate(relay.jdbc())
                .withTableName(lockTable)
                .withTransactionManager(new AutoCommitManager(relay.dataSource()))
                // The host name alone would let two instances on one host renew and release each other's lock.
                .withLockedByValue(Utils.getHostname() + "/" + UUID.randomUUID())
                .usingDbTime()
                .build()));
    }
}
