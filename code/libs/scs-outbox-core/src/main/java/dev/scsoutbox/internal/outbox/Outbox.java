package dev.scsoutbox.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.owner.Ownership;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Repairs;
import dev.scsoutbox.internal.store.SharedState;
import dev.scsoutbox.internal.store.Timetable;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * An open outbox, as one target reaches it. If several targets lead to one database, each has its own object for
 * capture, and everything else is done through the {@link #main} one.
 */
public final class Outbox {

    private final Target target;
    private final Storage storage;
    private final Ownership ownership;
    private final Outbox main;
    private final boolean alone;
    private final Map<PerOutbox<?>, Supplier<?>> parts = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> opened = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    /** {@code alone} says that the application can never have another outbox. */
    Outbox(Target target, Storage storage, Ownership ownership, @Nullable Outbox main, boolean alone) {
        this.target = target;
        this.storage = storage;
        this.ownership = ownership;
        this.main = main != null ? main : this;
        this.alone = alone;
    }

    public String name() {
        return main.target.name();
    }

    /** For a log line: nothing where there is only one outbox, and otherwise words to put after a subject. */
    public String suffix() {
        return alone ? "" : " of outbox " + LogFormatUtils.formatValue(name(), true);
    }

    public Outbox main() {
        return main;
    }

    public boolean isMain() {
        return equals(main);
    }

    public OutboxMessageRepository store() {
        return storage.store();
    }

    public OperationsStore operations() {
        return storage.operations();
    }

    public Repairs repairs() {
        return storage.repairs();
    }

    public Optional<SharedState> state() {
        return Optional.ofNullable(storage.state());
    }

    public Optional<Timetable> timetable() {
        return Optional.ofNullable(storage.timetable());
    }

    public <T> T databases(Class<T> type) {
        return type.cast(storage.databases());
    }

    public Ownership ownership() {
        return ownership;
    }

    /** The same on every instance, and different for every outbox. It is read anew each time. */
    public String id() {
        return state().map(OutboxIds::read).orElseGet(ownership::application);
    }

    /**
     * Names something that all instances must agree on, and that no two outboxes may share, such as a lock or a
     * replication slot. The default outbox uses the configured name, and any other the derived name. Where there can be
     * several outboxes, the first name chosen is stored and used from then on.
     */
    public String nameOf(String kind, String configured, Supplier<String> derived) {
        return alone
                ? configured
                : state().orElseThrow().putIfAbsent(kind, id(), target.isDefault() ? configured : derived.get());
    }

    /** Runs the action once all of the outbox's parts are ready, or at once if they are already. */
    @SuppressWarnings("FutureReturnValueIgnored") // The actions only add to lists.
    public void whenOpen(Runnable action) {
        opened.thenRun(action);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The actions only remove from lists.
    public void whenClosed(Runnable action) {
        closed.thenRun(action);
    }

    Target target() {
        return target;
    }

    Object part(PerOutbox<?> key, Supplier<?> factory) {
        return requireNonNull(
                parts.computeIfAbsent(key, any -> SingletonSupplier.of(factory)).get());
    }

    void open() {
        opened.complete(null);
    }

    void close() {
        closed.complete(null);
    }

    boolean isClosed() {
        return closed.isDone();
    }
}
