package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.operations.ChangeLog;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.util.Arrays;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Refuses what only the relay can do, since CDC would otherwise ignore it. */
record CdcRestrictions(OutboxProperties.Cdc cdc, ListableBeanFactory beans) implements SmartInitializingSingleton {

    @Override
    public void afterSingletonsInstantiated() {
        if (cdc.capture() && beans.getBeanNamesForType(ChangeLog.class).length == 0) {
            throw OutboxProperties.Cdc.unsupported("The outbox is not in PostgreSQL", "Move it there");
        }
        if (!cdc.enabled()) {
            return;
        }
        check(beans.getBean(PublishingProperties.class));
        refuseIf(
                Binder.get(beans.getBean(Environment.class))
                        .bind("scs-outbox.publishing.archive.enabled", Boolean.class)
                        .orElseGet(() -> false),
                "archive",
                "Remove scs-outbox.publishing.archive.enabled");
        String[] interceptors = beans.getBeanNamesForType(OutboxMessagePublisherInterceptor.class);
        refuseIf(interceptors.length > 0, "postSend", "Remove the beans " + Arrays.toString(interceptors));
        TrainingRun.otherwise(() -> refuseIf(
                beans.getBean(Outboxes.class).all().stream()
                        .anyMatch(outbox -> !outbox.store().backlog().paused().isEmpty()),
                "pause",
                "Resume the stored pauses from an instance that polls"));
    }

    void check(PublishingProperties settings) {
        refuseIf(settings.paused(), "pause", "Remove scs-outbox.publishing.paused, and stop the connector instead");
        refuseIf(!settings.pausedDestinations().isEmpty(), "pause", "Remove scs-outbox.publishing.paused-destinations");
        refuseIf(settings.retry().maxAttempts() != null, "parking", "Remove scs-outbox.publishing.retry.max-attempts");
    }

    private static void refuseIf(boolean configured, String feature, String cure) {
        if (configured) {
            throw OutboxProperties.Cdc.unsupported("CDC has no " + feature, cure);
        }
    }
}
