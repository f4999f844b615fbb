package dev.scsoutbox.internal.config;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Binds the switches as booleans. Boot's property conditions compare text, so {@code yes} would mean off. */
class OnOutboxCondition extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        ConditionalOnOutbox condition =
                metadata.getAnnotations().get(ConditionalOnOutbox.class).synthesize();
        Binder binder = Binder.get(context.getEnvironment());
        if (!binder.bind("scs-outbox.enabled", Boolean.class).orElseGet(() -> true)) {
            return ConditionOutcome.noMatch("scs-outbox.enabled is false");
        }
        boolean cdc = binder.bind("scs-outbox.cdc.enabled", Boolean.class).orElseGet(() -> false);
        if (condition.cdc() == (cdc ? ConditionalOnOutbox.Cdc.OFF : ConditionalOnOutbox.Cdc.ON)) {
            return ConditionOutcome.noMatch("scs-outbox.cdc.enabled is " + cdc);
        }
        String property = "scs-outbox." + condition.value();
        boolean on = binder.bind(property, Boolean.class).orElseGet(condition::byDefault);
        return new ConditionOutcome(on, property + " is " + on);
    }
}
