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
        String excluding = "scs-outbox." + condition.unless();
        if (!condition.unless().isEmpty()
                && binder.bind(excluding, Boolean.class).orElseGet(() -> false)) {
            return ConditionOutcome.noMatch(excluding + " is true");
        }
        String property = "scs-outbox." + condition.value();
        boolean on = binder.bind(property, Boolean.class).orElseGet(condition::byDefault);
        return new ConditionOutcome(on, property + " is " + on);
    }
}
