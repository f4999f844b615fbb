package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.hooks.StreamHooks;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.config.BindingProperties;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.util.function.SingletonSupplier;

/**
 * Spring Cloud Stream's binding settings, with two changes: a binding is never forgotten, and a covered binding's
 * partition count is the real one.
 */
class OutboxBindingServiceProperties extends BindingServiceProperties {

    private final Supplier<OutputCapture> capture;

    OutboxBindingServiceProperties(ObjectProvider<OutputCapture> capture) {
        this.capture = SingletonSupplier.of(capture::getObject);
        // The field is set directly, because the setter only copies entries into the existing map.
        StreamHooks.BINDINGS.set(this, new KeptBindings());
    }

    /** StreamBridge calls this before it takes its JVM-wide lock, so a wait here delays no other binding. */
    @Override
    public ProducerProperties getProducerProperties(String binding) {
        ProducerProperties properties = super.getProducerProperties(binding);
        if (properties.isPartitioned()) {
            capture.get().correctPartitionCount(binding, properties);
        }
        return properties;
    }

    /**
     * A map of bindings that ignores removals and is thread-safe. When StreamBridge evicts a channel from its cache of
     * ten it removes the binding's settings, and the next message would go to a topic named after the binding.
     * StreamBridge also adds entries from any thread.
     */
    private static final class KeptBindings extends ConcurrentSkipListMap<String, BindingProperties> {

        KeptBindings() {
            super(String.CASE_INSENSITIVE_ORDER);
        }

        /** Never replaces an entry: two threads may add one binding's defaults at once, and the first may be in use. */
        @Override
        public @Nullable BindingProperties put(String name, BindingProperties binding) {
            return putIfAbsent(name, binding);
        }

        @Override
        public @Nullable BindingProperties remove(Object name) {
            return get(name);
        }
    }
}
