package dev.scsoutbox.internal.binder;

import dev.scsoutbox.internal.config.OutboxProperties;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.cloud.stream.binder.Binder;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.cloud.stream.binder.ExtendedPropertiesBinder;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.config.BinderProperties;
import org.springframework.cloud.stream.config.BindingProperties;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.messaging.MessageChannel;
import org.springframework.util.StringUtils;

/** Reads a binding's settings as {@code BindingService} would, and has its binder's adapter make the route. */
final class RouteFactory {

    private static final String TEST_BINDER = "org.springframework.cloud.stream.binder.test.TestChannelBinder";

    private final ApplicationContext context;
    private final BinderFactory binderFactory;
    private final BinderContexts binders;
    private final BindingCallbacks callbacks;
    private final List<BinderAdapter> adapters;
    private final OutboxProperties.Bindings settings;
    private final ExternalPublisher external;

    RouteFactory(
            ApplicationContext context,
            BinderFactory binderFactory,
            BinderContexts binders,
            BindingCallbacks callbacks,
            List<BinderAdapter> adapters,
            OutboxProperties properties,
            ExternalPublisher external) {
        this.context = context;
        this.binderFactory = binderFactory;
        this.binders = binders;
        this.callbacks = callbacks;
        this.adapters = adapters;
        this.settings = properties.bindings();
        this.external = external;
        if (!settings.enforceProducerSync()) {
            LogFactory.getLog(Routes.class)
                    .warn("scs-outbox.bindings.enforce-producer-sync is false: a message may leave the outbox before "
                            + "the broker has stored it, and be lost");
        }
    }

    /** The name of the binder that a binding has when a send names none. */
    String defaultBinder(String binding) {
        return binders.of(binderFactory.getBinder(
                        context.getBean(BindingServiceProperties.class).getBinder(binding), MessageChannel.class))
                .name();
    }

    Route create(String binderName, String name) {
        BindingServiceProperties stream = context.getBean(BindingServiceProperties.class);
        OutputBinding binding = describe(binderName, name, stream.getBindingProperties(name));
        Optional<BinderAdapter> adapter =
                adapters.stream().filter(each -> each.supports(binding)).findFirst();
        if (external.isExpected()
                && adapter.filter(BinderAdapter::suitsExternalPublisher).isEmpty()) {
            throw external.refuse(binding);
        }
        if (adapter.isPresent()) {
            return adapter.get().route(binding);
        }
        if (settings.enforceProducerSync() && !isSynchronous(binding, stream)) {
            throw binding.unacknowledged(
                    "it can't tell whether that binder waits for the broker's acknowledgement",
                    "Add %s to scs-outbox.bindings.synchronous-binders if it does".formatted(binding.binderName()));
        }
        return new SynchronousRoute(
                binding,
                new ChannelSender(new PrivateChannels(destination -> PrivateChannel.open(binding, destination))));
    }

    private OutputBinding describe(String binderName, String name, BindingProperties declared) {
        Binder<?, ?, ?> binder = binderFactory.getBinder(binderName, MessageChannel.class);
        Object extension =
                binder instanceof ExtendedPropertiesBinder<?, ?, ?> extended ? extensionOf(extended, name) : null;
        if (declared.getProducer() == null) {
            declared.setProducer(new ProducerProperties());
        }
        if (!context.containsBean(name)) {
            callbacks.configure(name, declared.getProducer(), extension);
        }
        ProducerProperties properties = OutputBinding.copy(declared.getProducer(), extension);
        properties.populateBindingName(name);
        BinderContexts.Origin origin = binders.of(binder);
        boolean handlesErrors =
                properties.isErrorChannelEnabled() || StringUtils.hasText(declared.getErrorHandlerDefinition());
        return new OutputBinding(
                name,
                declared.getDestination(),
                origin.name(),
                binder,
                origin.environment(),
                properties,
                handlesErrors,
                context.containsBean(name)
                        || !declared.getDestination().equals(name)
                        || hasSettings(context.getEnvironment(), name)
                        || hasSettings(origin.environment(), name));
    }

    /**
     * Whether the environment has properties for the binding. Spring Cloud Stream's own map of bindings can't answer
     * that, since every look-up adds an entry to it.
     */
    private static boolean hasSettings(Environment environment, String binding) {
        return Stream.of("", "kafka.", "rabbit.")
                .map(binder ->
                        ConfigurationPropertyName.adapt("spring.cloud.stream." + binder + "bindings." + binding, '.'))
                .anyMatch(prefix -> StreamSupport.stream(
                                ConfigurationPropertySources.get(environment).spliterator(), false)
                        .anyMatch(source -> source.containsDescendantOf(prefix) == ConfigurationPropertyState.PRESENT));
    }

    /** Synchronized, because a binder adds an undeclared binding's defaults to a map that is not thread-safe. */
    private synchronized @Nullable Object extensionOf(ExtendedPropertiesBinder<?, ?, ?> binder, String name) {
        return binder.getExtendedProducerProperties(name);
    }

    private boolean isSynchronous(OutputBinding binding, BindingServiceProperties stream) {
        BinderProperties declared = stream.getBinders().get(binding.binderName());
        String type = declared != null ? declared.getType() : null;
        return binding.binder().getClass().getName().equals(TEST_BINDER)
                || settings.synchronousBinders().stream()
                        .anyMatch(listed ->
                                listed.equalsIgnoreCase(binding.binderName()) || listed.equalsIgnoreCase(type));
    }
}
