package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.owner.ThisApplication;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.cloud.stream.binder.Binding;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.binding.DefaultPartitioningInterceptor;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.cloud.stream.messaging.DirectWithAttributesChannel;
import org.springframework.context.ApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.integration.channel.AbstractSubscribableChannel;
import org.springframework.integration.channel.ExecutorChannel;
import org.springframework.messaging.support.ChannelInterceptor;

/** Checks the declared output bindings at start-up, and puts each covered channel under capture. */
final class OutputCapture implements SmartInitializingSingleton {

    private static final Log logger = LogFactory.getLog(OutputCapture.class);

    private final ApplicationContext context;
    private final Coverage coverage;
    private final Routes routes;
    private final CaptureInterceptor interceptor;
    private final PartitionCounts partitionCounts;

    /** Each binding's latest route, which may be through a binder that only the send named. */
    private final Map<String, Route> bound = new ConcurrentHashMap<>();

    @SuppressWarnings("ThreadLocalUsage") // One for each application context.
    private final ThreadLocal<@Nullable Boolean> notSending = new ThreadLocal<>();

    OutputCapture(
            ApplicationContext context,
            Coverage coverage,
            Routes routes,
            CaptureInterceptor interceptor,
            PartitionCounts partitionCounts) {
        this.context = context;
        this.coverage = coverage;
        this.routes = routes;
        this.interceptor = interceptor;
        this.partitionCounts = partitionCounts;
    }

    @Override
    public void afterSingletonsInstantiated() {
        // Creating a binder starts its own application context, which would end a training run early.
        if (TrainingRun.isActive()) {
            return;
        }
        List<Route> declared = coverage.verify().stream()
                .map(this::defaultRoute)
                .flatMap(Optional::stream)
                .toList();
        context.getBean(ThisApplication.class)
                .declare(
                        declared.stream()
                                .map(Route::binding)
                                .collect(Collectors.toMap(OutputBinding::name, OutputBinding::destination)),
                        declared.stream().map(Route::ownDestination).collect(Collectors.toSet()));
        Outboxes outboxes = context.getBean(Outboxes.class);
        // With several outboxes, one that belongs to another application doesn't stop start-up. Only sends to it fail.
        if (!outboxes.areSeveral()) {
            outboxes.all().forEach(outbox -> outbox.ownership().checkDeclaredOutputs());
        }
        declared.stream().filter(Route::provisionsAhead).forEach(partitionCounts::prefetch);
    }

    boolean covers(String binding) {
        return coverage.covers(binding);
    }

    /** Whether this is the channel of a covered output. StreamBridge's own channels are the ones that aren't beans. */
    boolean shouldBeCaptured(AbstractSubscribableChannel channel) {
        String name = channel.getComponentName();
        if (name == null || channel.getSubscriberCount() == 0) {
            return false;
        }
        boolean output = channel instanceof DirectWithAttributesChannel bindable
                ? !"input".equals(bindable.getAttribute("type"))
                : channel instanceof ExecutorChannel && !context.containsBean(name);
        return output
                && context.getBean(BindingServiceProperties.class).getBindings().containsKey(name)
                && covers(name);
    }

    <T> Binding<T> bind(T output, AbstractSubscribableChannel channel, String name, @Nullable String binder) {
        Route route = routes.get(binder, name);
        bound.put(name, route);
        if (context.containsBean(name)) {
            // A real bind would create the destination at start-up too.
            partitionCounts.prefetch(route);
        } else if (route.binding().properties().isPartitioned()) {
            int count = partitionCounts.await(route);
            for (ChannelInterceptor present : channel.getInterceptors()) {
                if (present instanceof DefaultPartitioningInterceptor partitioning) {
                    partitioning.setPartitionCount(count);
                }
            }
        }
        // Only an instance that declares the binding may create its destination, and the publisher may be another.
        if (route.provisionsAhead() || route.binding().declared()) {
            partitionCounts.prefetch(route);
        }
        interceptor.capture(channel, route);
        CapturedBinding<T> binding = new CapturedBinding<>(route.binding(), output);
        String poller = name + "_spca";
        if (context.containsBean(poller)) {
            binding.setCompanion(context.getBean(poller, Lifecycle.class));
        }
        return binding;
    }

    /**
     * Runs work that reads a binding's properties without sending, such as a bind at start-up. That work doesn't wait
     * for the real partition count.
     */
    <T> T withoutWaiting(Supplier<T> work) {
        notSending.set(true);
        try {
            return work.get();
        } finally {
            notSending.remove();
        }
    }

    /** Sets the partition count that a send is about to use to the real one, waiting for that if need be. */
    void correctPartitionCount(String binding, ProducerProperties properties) {
        if (notSending.get() != null) {
            return;
        }
        Optional<Route> route = Optional.ofNullable(bound.get(binding));
        if (route.isEmpty() && covers(binding)) {
            route = defaultRoute(binding);
        }
        route.map(partitionCounts::await).ifPresent(properties::setPartitionCount);
    }

    /** Empty where there are several binders and each send has to name one. */
    private Optional<Route> defaultRoute(String binding) {
        try {
            return Optional.of(routes.get(null, binding));
        } catch (OutboxConfigurationException e) {
            throw e;
        } catch (IllegalStateException e) {
            logger.debug("Binding " + binding + " is checked at its first send", e);
            return Optional.empty();
        }
    }
}
