package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import net.javacrumbs.shedlock.core.LockProvider;
import org.springframework.util.ReflectionUtils;

/** Plausible mistakes, which the simulation must catch. Each is put in around the real code. */
enum Bug {
    NONE,
    DELETE_BEFORE_THE_ACKNOWLEDGEMENT,
    A_CURSOR_OVER_POSITIONS,
    DELETE_BY_RANGE,
    DELETE_BY_POSITION_ALONE,
    ANY_INSTANCE_PUBLISHES_ANY_ROW,
    LANES_IGNORE_THE_LEASE,
    THE_LOCK_IS_ALWAYS_GRANTED,
    SEND_ON_AFTER_A_REFUSAL,
    NEW_MESSAGES_IGNORE_HOLDS,
    A_STALE_RELAY_MAY_CHANGE_HOLDS;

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

    BooleanSupplier lease(Lease lease) {
        return this == LANES_IGNORE_THE_LEASE ? () -> true : lease::isValid;
    }

    LockProvider lock(LockProvider provider) {
        return this == THE_LOCK_IS_ALWAYS_GRANTED
                ? request -> provider.lock(request).or(() -> Optional.of(() -> {}))
                : provider;
    }

    OutboxMessageRepository store(OutboxMessageRepository store) {
        Map<Object, Long> cursors = new HashMap<>();
        return this == NONE
                ? store
                : intercept(store, (method, arguments, proceed) -> {
                    if (this == A_CURSOR_OVER_POSITIONS
                            && method.equals("delete")
                            && arguments[0] instanceof Selection deleted) {
                        cursors.merge(
                                deleted.destination(), deleted.positions()[deleted.positions().length - 1], Math::max);
                    } else if (this == A_CURSOR_OVER_POSITIONS
                            && method.equals("list")
                            && arguments[1].equals(Selection.NOT_HELD)) {
                        long[] ahead = Arrays.stream(((Listing) proceed.get()).positions())
                                .filter(position -> position > cursors.getOrDefault(arguments[0], 0L))
                                .toArray();
                        return new Listing(ahead, new long[ahead.length]);
                    } else if ((this == DELETE_BY_RANGE || this == DELETE_BY_POSITION_ALONE)
                            && method.equals("delete")
                            && arguments[0] instanceof Selection deleted) {
                        long[] positions = deleted.positions();
                        List<StoredMessage> found = store.load(
                                deleted.destination(),
                                deleted.heldIn(),
                                this == DELETE_BY_RANGE
                                        ? LongStream.rangeClosed(positions[0], positions[positions.length - 1])
                                                .toArray()
                                        : positions);
                        arguments[0] = found.isEmpty() ? deleted : Selection.of(deleted.heldIn(), found);
                    } else if (this == NEW_MESSAGES_IGNORE_HOLDS
                            && method.equals("holds")
                            && !((Collection<?>) arguments[1]).contains(Hold.WHOLE_DESTINATION)) {
                        return List.of();
                    } else if (this == A_STALE_RELAY_MAY_CHANGE_HOLDS
                            && List.of("hold", "endHold", "clearHolds").contains(method)) {
                        arguments[0] = null;
                    } else if (this == A_STALE_RELAY_MAY_CHANGE_HOLDS && method.equals("checkClaim")) {
                        return null;
                    }
                    return proceed.get();
                });
    }
}
