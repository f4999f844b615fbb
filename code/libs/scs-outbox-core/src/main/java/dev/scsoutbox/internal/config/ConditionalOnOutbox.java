package dev.scsoutbox.internal.config;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.annotation.Conditional;

/** Matches if {@code scs-outbox.enabled}, and the given switch if there is one, are on. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Conditional(OnOutboxCondition.class)
public @interface ConditionalOnOutbox {

    /** A further boolean property, without {@code scs-outbox.}. */
    String value() default "enabled";

    /** The value to assume if the property that {@link #value} names isn't set. */
    boolean byDefault() default true;

    /** A boolean property that must not be on, if any. */
    String unless() default "";
}
