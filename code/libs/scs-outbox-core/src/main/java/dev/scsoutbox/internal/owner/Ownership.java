package dev.scsoutbox.internal.owner;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.store.SharedState;
import dev.scsoutbox.internal.threads.OutboxThreads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;

/**
 * An outbox belongs to one application, since only that has the binders and classes for its rows. An application takes it by
 * sending, or by declaring an output that pending rows name. Merely starting takes nothing, so a service that only consumes can
 * share the schema.
 */
public final class Ownership {

    private static final Log logger = LogFactory.getLog(Ownership.class);
    private static final String OWNER = "owner";

    /**
     * An instance that only captures can't become the owner. It stores its name under this kind, so that a publishing
     * instance of the same application knows that the messages are its own.
     */
    private static final String SENDER = "sender";

    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private final @Nullable SharedState state;
    private final String name;
    private final boolean publishes;
    private final AtomicBoolean warned = new AtomicBoolean();

    /** The application's declared outputs, with their destinations. */
    private final Supplier<Map<String, String>> outputs;

    private volatile @Nullable String owner;
    private volatile @Nullable CompletableFuture<?> firstSend;

    /** {@code state} is null for a store of the application's own, which always belongs to this application. */
    Ownership(@Nullable SharedState state, String name, boolean publishes, Supplier<Map<String, String>> outputs) {
        this.outputs = outputs;
        this.state = state;
        this.name = name;
        this.publishes = publishes;
        this.owner = state == null ? name : null;
    }

    /** Called at start-up. Throws if the application would send to another's outbox. */
    public void checkDeclaredOutputs() {
        Optional<String> other = otherOwner();
        if (other.isPresent() && !outputs.get().isEmpty()) {
            throw refusal(other.get());
        }
    }

    /**
     * Makes this application the owner if there is none, and throws if another is. An instance that only captures does
     * neither. Returns the needs to store in the row. There are none, unless the store hasn't answered in time: another
     * application may then still become the owner, so the row says that only this one may publish it.
     */
    public List<String> beforeSend() {
        if (owner == null) {
            recordSend().join();
        }
        String known = owner;
        if (!publishes || name.equals(known)) {
            return List.of();
        }
        if (known == null) {
            return List.of(asNeed());
        }
        throw refusal(known);
    }

    /** The name of this application. */
    public String application() {
        return name;
    }

    /** The need that a row carries to say that only this application may publish it. */
    public String asNeed() {
        return "the owner's name " + LogFormatUtils.formatValue(name, -1, true);
    }

    /**
     * Whether this application owns the outbox. It is asked when there are pending messages. If there is no owner and
     * the messages appear to be this application's, it becomes the owner.
     */
    public boolean mayPublish() {
        if (readOwner() == null) {
            SharedState shared = requireNonNull(state);
            if (firstSend != null || shared.get(SENDER, name).isPresent() || declaresAPendingBinding(shared)) {
                owner = shared.putIfAbsent(OWNER, OWNER, name);
            } else if (!warned.getAndSet(true)) {
                logger.warn(
                        "The outbox has messages and no owner. This application leaves them alone until it sends, or declares one of their bindings");
            }
        }
        return name.equals(owner);
    }

    /**
     * The owner, if that is another application and this one must therefore leave the outbox alone. Always empty for an
     * instance that only captures, since that works for whoever the owner is.
     */
    public Optional<String> otherOwner() {
        return publishes ? Optional.ofNullable(readOwner()).filter(known -> !known.equals(name)) : Optional.empty();
    }

    private @Nullable String readOwner() {
        if (owner == null) {
            requireNonNull(state).get(OWNER, OWNER).ifPresent(stored -> owner = stored);
        }
        return owner;
    }

    /**
     * Whether a pending message is for one of the declared outputs. Destinations are compared by their ends, because a
     * stored one may have RabbitMQ's prefix.
     */
    private boolean declaresAPendingBinding(SharedState shared) {
        return !outputs.get().isEmpty()
                && shared.pendingBindings().entrySet().stream()
                        .anyMatch(pending -> outputs.get().entrySet().stream()
                                .anyMatch(output -> output.getKey().equalsIgnoreCase(pending.getKey())
                                        && pending.getValue().stream()
                                                .anyMatch(destination -> destination.endsWith(output.getValue()))));
    }

    /**
     * Stores this application's name on another thread. The sender waits for that only briefly, because its own
     * transaction may hold the pool's last connection.
     */
    private synchronized CompletableFuture<?> recordSend() {
        CompletableFuture<?> recording = firstSend;
        if (recording == null) {
            recording = CompletableFuture.runAsync(
                            this::storeName,
                            task -> OutboxThreads.named("owner").newThread(task).start())
                    .completeOnTimeout(null, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            firstSend = recording;
        }
        return recording;
    }

    private void storeName() {
        SharedState shared = requireNonNull(state);
        try {
            if (publishes) {
                owner = shared.putIfAbsent(OWNER, OWNER, name);
            } else {
                shared.putIfAbsent(SENDER, name, name);
            }
        } catch (RuntimeException e) {
            logger.debug("The outbox's owner is stored with the next send: " + ErrorText.of(e));
            synchronized (this) {
                firstSend = null;
            }
        }
    }

    private OutboxConfigurationException refusal(String other) {
        return new OutboxConfigurationException(
                "The outbox belongs to %s, and this application is %s. Each would publish the other's messages."
                        .formatted(
                                LogFormatUtils.formatValue(other, -1, true),
                                LogFormatUtils.formatValue(name, -1, true)),
                "Give this one a table of its own, with scs-outbox.jdbc.table-name or scs-outbox.mongodb.collection-name. If it is the same application under a new name, set scs-outbox.owner to the old one.");
    }
}
