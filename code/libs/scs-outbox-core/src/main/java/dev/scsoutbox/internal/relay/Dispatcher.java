package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.BrokerRecord;
import dev.scsoutbox.internal.codec.Origin;
import dev.scsoutbox.internal.codec.RowContent;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.store.Hold.Reason;
import dev.scsoutbox.store.StoredMessage;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;

/** Finds the route for a row, and decides whether this instance would publish the row as its sender meant it. */
final class Dispatcher {

    /** Finds a route from a binder's name, which may be null, and a binding's name. */
    private final BiFunction<@Nullable String, String, Route> routes;

    private final String application;

    Dispatcher(BiFunction<@Nullable String, String, Route> routes, String application) {
        this.routes = routes;
        this.application = application;
    }

    /**
     * Returns the route through the binder that the row was sent with. If this instance lacks that binder and an
     * operator has released the row, it returns the route through the binding's present binder.
     */
    Route route(StoredMessage row, RowContent content, BooleanSupplier released) {
        String binder = content.binder();
        try {
            Route route = routes.apply(binder, row.bindingName());
            if (binder == null || route.binding().binderName().equals(binder)) {
                return route;
            }
        } catch (OutboxConfigurationException e) {
            throw SendFailure.of(Reason.UNREACHABLE, e);
        } catch (RuntimeException e) {
            LogFactory.getLog(Dispatcher.class).debug("There is no route for " + row, e);
        }
        if (binder != null && released.getAsBoolean()) {
            return routes.apply(null, row.bindingName());
        }
        throw SendFailure.incompatible(
                binder != null
                        ? "the binder " + quote(binder)
                        : "a binder for the binding " + quote(row.bindingName()));
    }

    /**
     * Returns the row's delivery. Throws if this instance lacks something to publish the row as its sender meant it,
     * unless an operator has released the row.
     */
    Delivery deliver(
            StoredMessage row,
            RowContent content,
            Supplier<OutboxMessage> message,
            Group group,
            Route route,
            BooleanSupplier released) {
        Origin origin = content.origin();
        BrokerRecord record = content.record();
        boolean hasBinding = origin != null
                ? hasBinding(row, origin, route)
                : route.binding().declared() || row.destination().equals(route.destination(message.get()));
        boolean usable = record != null && record.protocol() == route.finisher().protocol();
        if (!usable) {
            // Decode now, so that an unreadable payload is reported as such and not as a failure of the sender.
            content.headers();
            requireNonNull(message.get());
        }
        Optional<String> missing = origin != null
                ? missing(row, content, origin, record, route, hasBinding)
                : hasBinding ? Optional.empty() : bindingOf(row);
        if (missing.isPresent() && !released.getAsBoolean()) {
            throw SendFailure.incompatible(missing.get());
        }
        return new Delivery(
                row,
                message,
                usable ? record : null,
                group,
                route,
                hasBinding,
                released,
                origin != null && origin.rerouted());
    }

    private Optional<String> missing(
            StoredMessage row,
            RowContent content,
            Origin origin,
            @Nullable BrokerRecord record,
            Route route,
            boolean hasBinding) {
        List<String> needs = origin.needs().isEmpty()
                ? origin.needs()
                : origin.needs().stream()
                        .filter(need -> !need.equals(application))
                        .toList();
        Optional<String> missing;
        if (record == null) {
            missing = hasBinding ? needs.stream().findFirst() : bindingOf(row);
        } else {
            missing = record.protocol() == route.finisher().protocol()
                    ? route.finisher().lacks(record, needs)
                    : Optional.of("a binder " + quote(origin.binder()) + " for the same kind of broker");
        }
        return missing.or(() -> content.outdatedClass().map(name -> "the sender's version of the class " + name));
    }

    /**
     * Whether this instance has the binding that the row was sent with. A binding of the same name for another
     * destination doesn't count, since its settings don't say how to create the row's destination.
     */
    private static boolean hasBinding(StoredMessage row, Origin origin, Route route) {
        return !origin.declared()
                || (route.binding().declared()
                        && (origin.rerouted() || route.ownDestination().equals(row.destination())));
    }

    private static Optional<String> bindingOf(StoredMessage row) {
        return Optional.of("the binding " + quote(row.bindingName()));
    }

    private static String quote(String name) {
        return LogFormatUtils.formatValue(name, -1, true);
    }
}
