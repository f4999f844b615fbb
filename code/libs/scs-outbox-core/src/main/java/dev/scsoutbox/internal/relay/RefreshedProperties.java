package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.config.OutboxProperties;
import java.util.function.Consumer;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.env.Environment;

/** Binds the relay's settings again when Spring Cloud Context reports a changed environment. */
final class RefreshedProperties implements SmartApplicationListener {

    private final Environment environment;
    private volatile Consumer<PublishingProperties> onChange = changed -> {};
    private volatile PublishingProperties current;

    RefreshedProperties(PublishingProperties initial, Environment environment) {
        this.current = initial.settledIn(environment);
        this.environment = environment;
    }

    void onChange(Consumer<PublishingProperties> action) {
        onChange = action;
    }

    PublishingProperties current() {
        return current;
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return OutboxProperties.isRefresh(type);
    }

    /** A bad value fails the refresh and leaves the settings as they were. */
    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        PublishingProperties previous = current;
        current = Binder.get(environment)
                .bindOrCreate(PublishingProperties.PREFIX, PublishingProperties.class)
                .settledIn(environment);
        if (!current.equals(previous)) {
            onChange.accept(current);
        }
    }
}
