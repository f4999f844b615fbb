package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.capture.InputListener;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.stream.BindingPatterns;
import dev.scsoutbox.internal.stream.DeclaredBindings;
import dev.scsoutbox.internal.stream.InputDecorator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.cloud.stream.binder.Binder;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.cloud.stream.binder.ExtendedPropertiesBinder;
import org.springframework.cloud.stream.binding.Bindable;
import org.springframework.cloud.stream.config.BindingProperties;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.cloud.stream.messaging.DirectWithAttributesChannel;
import org.springframework.context.ApplicationContext;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.SubscribableChannel;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.messaging.support.InterceptableChannel;
import org.springframework.util.StringUtils;

/** Puts a channel in front of each covered input, and refuses the kinds of consumer that one transaction can't cover. */
final class InboxBindings implements InputDecorator, SmartInitializingSingleton {

    private static final String CLOUD_BUS = "springCloudBusInput";

    private final ApplicationContext context;
    private final Inbox inbox;
    private final Tenancy tenancy;
    private final InboxProperties properties;
    private final List<InputListener> listeners;
    private final BindingPatterns inclusions;
    private final BindingPatterns exclusions;

    /**
     * The front channels, by the function's channel behind each. They are reused because a channel may be bound more
     * than once.
     */
    private final Map<Object, MessageChannel> fronts = new ConcurrentHashMap<>();

    InboxBindings(
            ApplicationContext context,
            Inbox inbox,
            Tenancy tenancy,
            InboxProperties properties,
            List<InputListener> listeners) {
        this.context = context;
        this.inbox = inbox;
        this.tenancy = tenancy;
        this.properties = properties;
        this.listeners = listeners;
        this.inclusions = new BindingPatterns("scs-outbox.inbox.inclusions", properties.inclusions());
        this.exclusions = new BindingPatterns("scs-outbox.inbox.exclusions", properties.exclusions());
    }

    @Override
    public void afterSingletonsInstantiated() {
        Set<String> declared = new TreeSet<>(
                context.getBean(BindingServiceProperties.class).getBindings().keySet());
        context.getBeansOfType(Bindable.class).values().forEach(bindable -> declared.addAll(bindable.getInputs()));
        inclusions.verify(declared);
        exclusions.verify(declared);
        TransactionManagers.ofTheDatabase(context);
    }

    @Override
    public Object decorate(String binding, Object target) {
        if (binding.equals(CLOUD_BUS)
                || exclusions.matches(binding)
                || !(inclusions.isEmpty() || inclusions.matches(binding))) {
            return target;
        }
        BindingProperties declared =
                context.getBean(BindingServiceProperties.class).getBindingProperties(binding);
        obstacle(binding, target, declared).ifPresent(obstacle -> {
            throw new OutboxConfigurationException(
                    "The inbox can't cover binding %s, because %s."
                            .formatted(LogFormatUtils.formatValue(binding, true), obstacle),
                    "Change that, or list it in scs-outbox.inbox.exclusions.");
        });
        return fronts.computeIfAbsent(target, channel -> front(binding, (MessageChannel) channel, declared));
    }

    /**
     * Creates the front channel. The function channel's interceptors move to it, so that they run before the
     * transaction begins.
     */
    private MessageChannel front(String binding, MessageChannel function, BindingProperties declared) {
        DirectWithAttributesChannel front = new DirectWithAttributesChannel();
        front.setBeanName(binding);
        front.setComponentName(binding);
        front.setAttribute("type", "input");
        if (function instanceof InterceptableChannel channel) {
            for (ChannelInterceptor interceptor : List.copyOf(channel.getInterceptors())) {
                front.addInterceptor(interceptor);
                channel.removeInterceptor(interceptor);
            }
        }
        front.subscribe(new InboxHandler(
                binding,
                declared.getConsumer() != null && declared.getConsumer().isBatchMode(),
                function,
                inbox,
                tenancy.selectorFor(binding),
                new MessageIds(binding, declared.getGroup(), declared.getDestination(), properties),
                listeners));
        return front;
    }

    private Optional<String> obstacle(String binding, Object target, BindingProperties declared) {
        if (!(target instanceof SubscribableChannel) || DeclaredBindings.isReactiveInput(binding, context)) {
            return Optional.of("it is reactive, polled or a Kafka Streams input");
        }
        if (!StringUtils.hasText(declared.getGroup())) {
            return Optional.of("it has no group");
        }
        Binder<?, ?, ?> binder =
                context.getBean(BinderFactory.class).getBinder(declared.getBinder(), MessageChannel.class);
        Object extension = binder instanceof ExtendedPropertiesBinder<?, ?, ?> extended
                ? extended.getExtendedConsumerProperties(binding)
                : binding;

        // The property is read by name, because the RabbitMQ binder is an optional dependency.
        BeanWrapper settings = PropertyAccessorFactory.forBeanPropertyAccess(extension);
        boolean manual = settings.isReadableProperty("acknowledgeMode")
                && "MANUAL".equals(String.valueOf(settings.getPropertyValue("acknowledgeMode")));
        return manual ? Optional.of("it acknowledges RabbitMQ's messages itself, before the commit") : Optional.empty();
    }
}
