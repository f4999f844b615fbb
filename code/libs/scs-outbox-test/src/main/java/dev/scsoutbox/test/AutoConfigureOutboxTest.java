package dev.scsoutbox.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.test.context.TestPropertySource;

/**
 * Turns off the relay's schedule, its wake-up, its lock and CDC, and supplies an {@link OutboxTester}. So nothing is published
 * until a test says so, and contexts that Spring has cached can't take each other's messages.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ImportAutoConfiguration
@TestPropertySource(
        properties = {
            "scs-outbox.cdc.capture=false",
            "scs-outbox.cdc.enabled=false",
            "scs-outbox.publishing.enabled=true",
            "scs-outbox.publishing.after-commit=false",
            "scs-outbox.publishing.scheduler.cron-expression=-",
            "scs-outbox.publishing.scheduler.initial-delay="
        })
public @interface AutoConfigureOutboxTest {}
