package dev.scsoutbox.internal.binder;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The route of each binding that has been used, shared by capture and the relay. */
public final class Routes {

    private static final Log logger = LogFactory.getLog(Routes.class);

    /** The key is the binding's name, or a list of the binder's name and the binding's. */
    private final Map<Object, Route> routes = new ConcurrentHashMap<>();

    private final RouteFactory factory;

    Routes(RouteFactory factory) {
        this.factory = factory;
    }

    /**
     * Returns a binding's route, without contacting the broker.
     *
     * @param binder the binder that the send named, if any
     * @throws OutboxConfigurationException if the binding's sends would not be acknowledged
     */
    public Route get(@Nullable String binder, String binding) {
        Object key = binder == null ? binding : List.of(binder, binding);
        Route route = routes.get(key);
        if (route != null) {
            return route;
        }
        if (binder == null) {
            Route named = get(factory.defaultBinder(binding), binding);
            routes.put(key, named);
            return named;
        }
        // Outside the map's lock, because creating a binder takes locks of its own.
        Route created = factory.create(binder, binding);
        route = routes.putIfAbsent(key, created);
        if (route != null) {
            return route;
        }
        logger.info("The outbox covers %s: %s".formatted(created.binding(), created.describe()));
        return created;
    }

    /** Drops every connection, and with it whatever is still waiting to be sent. */
    public void disconnect() {
        routes.values().stream().map(Route::sender).distinct().forEach(Sender::disconnect);
    }
}
