package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import net.javacrumbs.shedlock.core.LockProvider;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.util.ReflectionUtils;

/** Plausible mistakes, which the simulation must catch. Each is put in around the real code. */
enum Bug {
    NONE,
    DELETE_BEFORE_THE_ACKNOWLEDGEMENT,
    A_CURSOR_OVER_POSITIONS,
    A_DELETE_RETURNS_BEFORE_IT_COMMITS,
    DELETE_BY_RANGE,
    DELETE_BY_POSITION_ALONE,
    ANY_INSTANCE_PUBLISHES_ANY_ROW,
    LANES_IGNORE_THE_LEASE,
    THE_LOCK_IS_ALWAYS_GRANTED,
    SEND_ON_AFTER_A_REFUSAL,
    NEW_MESSAGES_IGNORE_HOLDS,
    A_STALE_RELAY_MAY_CHANGE_HOLDS,
    ONE_CLAIM_SERVES_ALL_RUNS,
    HOLDS_ARE_NOT_READ_AGAIN_IN_A_NEW_RUN,
    A_TAKEOVER_SHUTS_NOBODY_OUT,
    A_TAKEOVER_READS_NO_RECEIPT,
    THE_RECEIPT_FOLLOWS_THE_COMMIT,
    AN_UNKNOWN_OUTCOME_COUNTS_AS_AN_ABORT,
    A_READING_OUTLIVES_A_TAKEOVER,
    A_QUICK_DELETE_COUNTS_AS_DURABLE;

    interface Interceptor {
        Object call(String method, Object[] arguments, Supplier<Object> proceed);
    }

    static OutboxMessageRepository intercept(OutboxMessageRepository store, Interceptor interceptor) {
        return (OutboxMessageRepository) Proxy.newProxyInstance(
                Bug.class.getClassLoader(),
                new Class<?>[] {OutboxMessageRepository.class},
                (proxy, method, arguments) -> interceptor.call(
                        method.getName(), arguments, () -> ReflectionUtils.invokeMethod(method, store, arguments)));
    }

    LockProvider lock(LockProvider provider) {
        return this == THE_LOCK_IS_ALWAYS_GRANTED
                ? request -> provider.lock(request).or(() -> Optional.of(() -> {}))
                : provider;
    }

    OutboxMessageRepository store(SimulatedStore store) {
        List<Runnable> deferred = new ArrayList<>();
        return this == NONE
                ? store
                : intercept(store, (method, arguments, proceed) -> switch (method) {
                    case "list" -> {
                        Listing listing = list(store, (Listing) proceed.get());
                        deferred.forEach(Runnable::run);
                        deferred.clear();
                        yield listing;
                    }
                    case "delete" -> {
                        List<Selection> selections = ((List<?>) arguments[0])
                                .stream()
                                        .map(each -> delete(store, (Selection) each))
                                        .toList();
                        arguments[0] = selections;
                        if (this != A_DELETE_RETURNS_BEFORE_IT_COMMITS) {
                            yield proceed.get();
                        }
                        deferred.add(() -> store.delete(selections));
                        yield null;
                    }
                    case "load" ->
                        this == A_READING_OUTLIVES_A_TAKEOVER && store.bringsContent
                                ? store.everAt((long[]) arguments[2])
                                : proceed.get();
                    case "deleteDurably" -> {
                        if (this != A_QUICK_DELETE_COUNTS_AS_DURABLE) {
                            yield proceed.get();
                        }
                        store.delete(((List<?>) arguments[0])
                                .stream().map(Selection.class::cast).toList());
                        yield null;
                    }
                    case "holds" ->
                        this == NEW_MESSAGES_IGNORE_HOLDS
                                        && !((Collection<?>) arguments[1]).contains(Hold.WHOLE_DESTINATION)
                                ? List.of()
                                : proceed.get();
                    case "hold", "endHolds", "clearHolds" -> {
                        if (this == A_STALE_RELAY_MAY_CHANGE_HOLDS) {
                            arguments[0] = null;
                        }
                        yield proceed.get();
                    }
                    default -> proceed.get();
                });
    }

    /** Takes the claim from before the step. */
    void afterStep(Relay relay, Lease lease, Lease.Claim before, long now) {
        if (this == ONE_CLAIM_SERVES_ALL_RUNS
                && !before.isLost()
                && new DirectFieldAccessor(relay).getPropertyValue("handingOver") == null) {
            new DirectFieldAccessor(lease).setPropertyValue("claim", before);
        }
        if (this == HOLDS_ARE_NOT_READ_AGAIN_IN_A_NEW_RUN) {
            for (Object destination :
                    ((Map<?, ?>) new DirectFieldAccessor(relay).getPropertyValue("destinations.known")).values()) {
                DirectFieldAccessor reviews = new DirectFieldAccessor(((Destination) destination).reviews());
                if (!lease.claim().equals(reviews.getPropertyValue("lastUnder"))) {
                    reviews.setPropertyValues(Map.of("lastUnder", lease.claim(), "lastAt", now));
                }
            }
        }
    }

    private Listing list(SimulatedStore store, Listing real) {
        return this == A_CURSOR_OVER_POSITIONS
                ? new Listing(real.stretches(), real.claimant(), store.lastPosition(), real.era())
                : real;
    }

    private Selection delete(SimulatedStore store, Selection deleted) {
        if (this != DELETE_BY_RANGE && this != DELETE_BY_POSITION_ALONE) {
            return deleted;
        }
        long[] positions = deleted.positions();
        List<StoredMessage> found = store.load(
                deleted.destination(),
                deleted.heldIn(),
                this == DELETE_BY_RANGE
                        ? LongStream.rangeClosed(positions[0], positions[positions.length - 1])
                                .toArray()
                        : positions);
        return found.isEmpty() ? deleted : Selection.of(deleted.heldIn(), found);
    }
}
