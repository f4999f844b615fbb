package dev.scsoutbox.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.owner.ThisApplication;
import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * The application's outboxes: one in each database that it can write to. If there can be only one, the constructor
 * opens it, and a failure stops start-up. Otherwise each is opened in the background, and the failure of one doesn't
 * affect the others.
 */
public final class Outboxes implements SmartInitializingSingleton, AutoCloseable {

    private static final Duration LOOK_INTERVAL = Duration.ofSeconds(1);

    /** Start-up goes on when no further outbox has opened for this long. */
    private static final Duration START_PATIENCE = Duration.ofSeconds(2);

    private static final Duration SEND_PATIENCE = Duration.ofSeconds(10);

    private final OutboxSource source;
    private final Targets targets;
    private final TransactionTracker transactions;
    private final Background background;
    private final Opener opener;
    private final @Nullable Outbox only;
    private final Supplier<Boolean> severalAtTheStart = SingletonSupplier.of(this::start);
    private volatile Map<String, Door> doors = Map.of();
    private volatile @Nullable Future<?> looking;
    private boolean listingFails;

    Outboxes(OutboxSource source, ThisApplication application, TransactionTracker transactions, Background background) {
        this.source = source;
        this.targets = source.targets();
        this.transactions = transactions;
        this.background = background;
        this.opener = new Opener(source, application, background.chores());
        this.only =
                targets.kind() == Targets.Kind.ONE ? opener.open(targets.all().get(0)) : null;
    }

    /** Returns a part that is made when an outbox opens. An outbox whose part can't be made doesn't open. */
    public <T> PerOutbox<T> each(Function<Outbox, T> factory) {
        PerOutbox<T> part = new PerOutbox<>(factory);
        opener.require(part);
        open().forEach(part::of);
        return part;
    }

    @Override
    public void afterSingletonsInstantiated() {
        areSeveral();
    }

    /**
     * Whether the application had several outboxes at start-up, or has tenants, so that outboxes must be told apart by
     * name. A router's replicas, and further targets for the same database, don't count.
     */
    public boolean areSeveral() {
        return only == null && severalAtTheStart.get();
    }

    /** Whether the same transaction manager leads to another outbox when the tenant changes. */
    public boolean followATenant() {
        return targets.kind() == Targets.Kind.TENANTS
                || all().stream()
                                .map(outbox -> outbox.target().resourceKey())
                                .distinct()
                                .count()
                        < all().size();
    }

    /** The open outboxes. One that several targets share is listed once. */
    public List<Outbox> all() {
        areSeveral();
        return open().filter(Outbox::isMain).toList();
    }

    /** Why each target that should have an outbox has none, by its name. */
    public Map<String, String> problems() {
        boolean replicasAreExpected = targets.kind() == Targets.Kind.DATA_SOURCES && !all().isEmpty();
        return doors.values().stream()
                .filter(door -> door.outbox() == null && !(door.isReplica() && replicasAreExpected))
                .collect(Collectors.toMap(
                        door -> door.target().name(), Door::problem, (first, second) -> first, TreeMap::new));
    }

    /** Finds an open outbox by the name of any target that leads to it. */
    public Optional<Outbox> named(String name) {
        areSeveral();
        return open().filter(outbox -> outbox.target().name().equals(name))
                .map(Outbox::main)
                .findAny();
    }

    /**
     * The outbox that the current thread writes to. Waits a while if it is being opened, and throws if there is none.
     */
    public Outbox current() {
        if (only != null) {
            return only;
        }
        areSeveral();
        String name = targets.current(transactions.innermostOf(targets.resourceKeys()));
        Door door = Optional.ofNullable(doors.get(name))
                .or(() -> Optional.ofNullable(look().get(name)))
                .orElseThrow(() -> new OutboxConfigurationException(
                        "The tenant %s has no outbox.".formatted(LogFormatUtils.formatValue(name, true)),
                        "List its database in OutboxTenants.databases()."));
        if (door.outbox() == null) {
            await(door.tryNow(), SEND_PATIENCE);
        }
        Outbox outbox = door.outbox();
        if (outbox == null) {
            throw new OutboxConfigurationException(
                    "The outbox %s is not open.".formatted(LogFormatUtils.formatValue(name, true)), door.problem());
        }
        return outbox;
    }

    @Override
    public void close() {
        Optional.ofNullable(looking).ifPresent(task -> task.cancel(false));
        doors.values().forEach(Door::remove);
    }

    private Stream<Outbox> open() {
        return only != null
                ? Stream.of(only)
                : doors.values().stream().flatMap(door -> Stream.ofNullable(door.outbox()));
    }

    /**
     * Opens the outboxes, and returns whether there are several. The default target goes first, so that an outbox which
     * it shares with other targets has the default's name.
     */
    private boolean start() {
        if (TrainingRun.isActive()) {
            return false;
        }
        Collection<Door> all = look().values();
        all.stream().filter(door -> door.target().isDefault()).forEach(door -> await(door.tryNow(), START_PATIENCE));
        List<CompletableFuture<?>> attempts = all.stream()
                .filter(door -> door.outbox() == null)
                .map(Door::tryNow)
                .collect(Collectors.toCollection(ArrayList::new));
        while (!attempts.isEmpty()
                && await(CompletableFuture.anyOf(attempts.toArray(CompletableFuture<?>[]::new)), START_PATIENCE)) {
            attempts.removeIf(Future::isDone);
        }
        // If every database fails with a configuration error, the fault is the application's, so start-up fails.
        List<Door> writable = all.stream().filter(door -> !door.isReplica()).toList();
        if (!writable.isEmpty()
                && writable.stream().allMatch(door -> door.failure() instanceof OutboxConfigurationException)) {
            throw requireNonNull(writable.get(0).failure());
        }
        looking = background.every(LOOK_INTERVAL, background.chores(), this::tend);
        return targets.kind() == Targets.Kind.TENANTS
                || writable.stream()
                                .map(Door::outbox)
                                .filter(outbox -> outbox == null || outbox.isMain())
                                .count()
                        > 1;
    }

    private void tend() {
        try {
            look();
            listingFails = false;
        } catch (RuntimeException e) {
            if (!listingFails) {
                LogFactory.getLog(Outboxes.class)
                        .warn("The tenants can't be listed, so their outboxes stay as they are: " + ErrorText.of(e));
            }
            listingFails = true;
        }
        doors.values().forEach(Door::tend);
    }

    /** Lists the targets again, adds a door for each new or changed one, and removes the doors that are out of date. */
    private synchronized Map<String, Door> look() {
        Map<String, Door> next = new TreeMap<>();
        for (Target target : targets.all()) {
            Door present = doors.get(target.name());
            next.put(
                    target.name(),
                    present != null && present.target().equals(target)
                            ? present
                            : new Door(target, source, opener, background.chores()));
        }
        doors.values().stream()
                .filter(door -> !door.equals(next.get(door.target().name())))
                .forEach(Door::remove);
        doors = next;
        return next;
    }

    /** Returns whether it ended in time. */
    private static boolean await(CompletableFuture<?> work, Duration patience) {
        return work.handle((result, failure) -> true)
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
