package dev.scsoutbox.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.capture.Places;
import dev.scsoutbox.internal.capture.Places.Place;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cloud.stream.binder.DefaultBinderFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.integration.context.IntegrationContextUtils;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.messaging.support.InterceptableChannel;

/**
 * Knows when the thread is handling a message that the framework gave it: an input, a failed input or a supplier's result. What
 * a send throws there reaches no caller, and the message is dropped in the end. So such a send needs no transaction.
 */
final class FrameworkCalls implements BeanPostProcessor, DefaultBinderFactory.Listener, Places {

    private record Entered(Place place, @Nullable Entered outer) {}

    @SuppressWarnings("ThreadLocalUsage") // One for each application context.
    private final ThreadLocal<@Nullable Entered> innermost = new ThreadLocal<>();

    @Override
    public Optional<Place> current() {
        return Optional.ofNullable(innermost.get()).map(Entered::place);
    }

    void watchInput(Object target, String binding) {
        watch(target, new Place("consumer", binding));
    }

    /** Spring Cloud Stream registers these channels as beans, and only their names tell what they are for. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (name.endsWith(".errors") || name.equals(IntegrationContextUtils.ERROR_CHANNEL_BEAN_NAME)) {
            watch(bean, new Place("error-handler", name));
        } else if (name.contains("_integrationflow.")) {
            watch(bean, new Place("supplier", name.substring(0, name.indexOf("_integrationflow."))));
        }
        return bean;
    }

    /** A binding's error channel is a bean of its binder's context. */
    @Override
    public void afterBinderContextInitialized(String name, ConfigurableApplicationContext binderContext) {
        binderContext.getBeanFactory().addBeanPostProcessor(this);
    }

    private void watch(Object target, Place place) {
        if (target instanceof InterceptableChannel channel
                && channel.getInterceptors().stream().noneMatch(PlaceKeeper.class::isInstance)) {
            channel.addInterceptor(0, new PlaceKeeper(place));
        }
    }

    private final class PlaceKeeper implements ChannelInterceptor {
        private final Place place;

        PlaceKeeper(Place place) {
            this.place = place;
        }

        @Override
        public Message<?> preSend(Message<?> message, MessageChannel channel) {
            innermost.set(new Entered(place, innermost.get()));
            return message;
        }

        @Override
        public void afterSendCompletion(
                Message<?> message, MessageChannel channel, boolean sent, @Nullable Exception failure) {
            innermost.set(requireNonNull(innermost.get()).outer());
        }
    }
}
