package dev.scsoutbox.internal.binder;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.hooks.StreamHooks;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.binding.NewDestinationBindingCallback;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.cloud.stream.messaging.DirectWithAttributesChannel;
import org.springframework.context.ApplicationContext;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.messaging.support.InterceptableChannel;

/**
 * Calls the application's {@link NewDestinationBindingCallback} once for a binding. StreamBridge calls it when it makes the
 * binding's channel, but the outbox may need the binding's settings before that: at start-up, or in the relay after a restart.
 */
final class BindingCallbacks implements BeanPostProcessor {

    /** Each binder has an extension object of its own for a binding. */
    private record Key(String binding, @Nullable Object extension) {}

    private final ApplicationContext context;
    private final Set<Key> configured = new HashSet<>();

    /** The interceptors that the callback added to a stand-in channel, kept until StreamBridge makes the real one. */
    private final Map<Key, List<ChannelInterceptor>> interceptors = new HashMap<>();

    BindingCallbacks(ApplicationContext context) {
        this.context = context;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof StreamBridge && StreamHooks.BINDING_CALLBACK.get(bean) != null) {
            StreamHooks.BINDING_CALLBACK.set(
                    bean, (NewDestinationBindingCallback<@Nullable Object>) this::configureChannel);
        }
        return bean;
    }

    /** Lets the callback change the binding's settings, unless it has been called for this binding already. */
    synchronized void configure(String binding, ProducerProperties properties, @Nullable Object extension) {
        NewDestinationBindingCallback<@Nullable Object> callback = callback();
        Key key = new Key(binding, extension);
        if (callback != null && !configured.contains(key)) {
            DirectWithAttributesChannel standIn = new DirectWithAttributesChannel();
            standIn.setComponentName(binding);
            callback.configure(binding, standIn, properties, extension);
            configured.add(key);
            interceptors.put(key, standIn.getInterceptors());
        }
    }

    private synchronized void configureChannel(
            String binding, MessageChannel channel, ProducerProperties properties, @Nullable Object extension) {
        Key key = new Key(binding, extension);
        List<ChannelInterceptor> added = interceptors.remove(key);
        if (added != null) {
            added.forEach(((InterceptableChannel) channel)::addInterceptor);
        } else {
            requireNonNull(callback()).configure(binding, channel, properties, extension);
            configured.add(key);
        }
    }

    @SuppressWarnings("unchecked") // The callback is written for its binder's extension.
    private @Nullable NewDestinationBindingCallback<@Nullable Object> callback() {
        return context.getBeanProvider(NewDestinationBindingCallback.class).getIfAvailable();
    }
}
