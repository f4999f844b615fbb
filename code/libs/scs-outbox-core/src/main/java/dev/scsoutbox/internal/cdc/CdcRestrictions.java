package dev.scsoutbox.internal.cdc;

import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.util.Arrays;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.env.Environment;

/**
 * Refuses settings and beans that only the relay supports, since CDC would silently ignore them. It checks at start-up,
 * and checks the settings again when they are refreshed.
 */
record CdcRestrictions(CdcProperties cdc, ListableBeanFactory beans, Environment environment)
        implements SmartInitializingSingleton, SmartApplicationListener {

    private static final String PUBLISHING = "scs-outbox.publishing.";

    @Override
    public void afterSingletonsInstantiated() {
        if (cdc.capture() && beans.getBeanNamesForType(ChangeLog.class).length == 0) {
            throw CdcProperties.unsupported("The outbox is not in PostgreSQL", "Move it there");
        }
        if (cdc.enabled()) {
            checkSettings();
            String[] interceptors = beans.getBeanNamesForType(OutboxMessagePublisherInterceptor.class);
            refuseIf(interceptors.length > 0, "postSend", "Remove the beans " + Arrays.toString(interceptors));
            TrainingRun.otherwise(() -> refuseIf(
                    beans.getBean(Outboxes.class).all().stream()
                            .anyMatch(
                                    outbox -> !outbox.store().backlog().paused().isEmpty()),
                    "pause",
                    "Resume the stored pauses from an instance that polls"));
        }
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return cdc.enabled() && OutboxProperties.isRefresh(type);
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        checkSettings();
    }

    private void checkSettings() {
        Binder binder = Binder.get(environment);
        refuseIf(
                binder.bind(PUBLISHING + "paused", Boolean.class).orElseGet(() -> false),
                "pause",
                "Remove " + PUBLISHING + "paused, and stop the connector instead");
        refuseIf(
                !OutboxProperties.tidy(binder.bind(PUBLISHING + "paused-destinations", Bindable.listOf(String.class))
                                .orElseGet(List::of))
                        .isEmpty(),
                "pause",
                "Remove " + PUBLISHING + "paused-destinations");
        refuseIf(
                binder.bind(PUBLISHING + "retry.max-attempts", Integer.class).isBound(),
                "parking",
                "Remove " + PUBLISHING + "retry.max-attempts");
        refuseIf(
                binder.bind(PUBLISHING + "archive.enabled", Boolean.class).orElseGet(() -> false),
                "archive",
                "Remove " + PUBLISHING + "archive.enabled");
    }

    private static void refuseIf(boolean configured, String feature, String cure) {
        if (configured) {
            throw CdcProperties.unsupported("CDC has no " + feature, cure);
        }
    }
}
