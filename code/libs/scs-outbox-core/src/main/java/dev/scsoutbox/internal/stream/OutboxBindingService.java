package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.stream.binder.Binder;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.cloud.stream.binder.BinderWrapper;
import org.springframework.cloud.stream.binder.Binding;
import org.springframework.cloud.stream.binder.ConsumerProperties;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.binding.BindingService;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.integration.channel.AbstractSubscribableChannel;
import org.springframework.scheduling.TaskScheduler;
import tools.jackson.databind.ObjectMapper;

/**
 * Sees every output binding as it is bound, and has a covered one captured instead. So the caller never reaches the
 * broker, not even to provision a topic, and an input is never taken for an output.
 */
final class OutboxBindingService extends BindingService {

    private final OutputCapture capture;
    private final FrameworkCalls calls;
    private final ObjectProvider<InputDecorator> inputs;

    OutboxBindingService(
            BindingServiceProperties properties,
            BinderFactory binderFactory,
            TaskScheduler taskScheduler,
            ObjectProvider<ObjectMapper> objectMapper,
            OutputCapture capture,
            FrameworkCalls calls,
            ObjectProvider<InputDecorator> inputs) {
        super(properties, binderFactory, taskScheduler, objectMapper.getIfUnique(ObjectMapper::new));
        this.capture = capture;
        this.calls = calls;
        this.inputs = inputs;
    }

    @Override
    @SuppressWarnings("unchecked") // A decorator returns a channel only in place of one.
    public <T> Collection<Binding<T>> bindConsumer(T input, String name) {
        InputDecorator decorator = inputs.getIfAvailable();
        T target = decorator != null ? (T) decorator.decorate(name, input) : input;
        calls.watchInput(target, name);
        return super.bindConsumer(target, name);
    }

    @Override
    public <T> Binding<T> bindProducer(T output, boolean cache, BinderWrapper wrapper) {
        String name = wrapper.destinationName();
        if (!capture.covers(name)) {
            return super.bindProducer(output, cache, wrapper);
        }
        if (!(output instanceof AbstractSubscribableChannel channel)) {
            throw new OutboxConfigurationException(
                    "The outbox can't capture binding %s, whose target is a %s."
                            .formatted(name, output.getClass().getName()),
                    "List it in scs-outbox.bindings.exclusions.");
        }
        Binding<T> binding = capture.bind(output, channel, name, explicitBinder(wrapper));
        // The superclass keeps what the binder returns, for unbinding and for the actuator.
        return capture.withoutWaiting(() ->
                super.bindProducer(output, cache, new BinderWrapper(new Bound<>(binding), name, wrapper.cacheKey())));
    }

    /**
     * The binder that the send named, or null if it named none or the binding's own. The name is available only as part
     * of the cache key.
     */
    private @Nullable String explicitBinder(BinderWrapper wrapper) {
        String name = wrapper.destinationName();
        String key = wrapper.cacheKey();
        String binder = key.equals(name) ? null : key.substring(0, key.length() - name.length() - 1);
        return Objects.equals(binder, getBindingServiceProperties().getBinder(name)) ? null : binder;
    }

    private record Bound<T>(Binding<T> binding) implements Binder<T, ConsumerProperties, ProducerProperties> {

        @Override
        public Binding<T> bindProducer(String name, T target, ProducerProperties properties) {
            return binding;
        }

        @Override
        public Binding<T> bindConsumer(String name, String group, T target, ConsumerProperties properties) {
            throw new UnsupportedOperationException("Only outputs are captured");
        }
    }
}
