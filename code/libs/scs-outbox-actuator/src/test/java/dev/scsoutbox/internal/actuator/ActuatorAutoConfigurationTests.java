package dev.scsoutbox.internal.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.config.Contexts;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ActuatorAutoConfigurationTests {

    private final ApplicationContextRunner runner = Contexts.withOwnStore();

    @Test
    void hasHealthAndNoEndpointByDefault() {
        runner.run(context -> assertThat(context)
                .hasBean("outboxHealthIndicator")
                .doesNotHaveBean(OutboxEndpoint.class)
                .doesNotHaveBean(OutboxPageEndpoint.class));
    }

    @Test
    void followsBootsSwitches() {
        runner.withPropertyValues(
                        "management.endpoints.web.exposure.include=outbox", "management.health.outbox.enabled=false")
                .run(context -> assertThat(context)
                        .hasSingleBean(OutboxEndpoint.class)
                        .doesNotHaveBean(OutboxPageEndpoint.class)
                        .doesNotHaveBean("outboxHealthIndicator"));
    }

    @Test
    void backsOffWithoutActuator() {
        runner.withPropertyValues("management.endpoints.web.exposure.include=*")
                .withClassLoader(new FilteredClassLoader(HealthIndicator.class, WebEndpoint.class))
                .run(context -> assertThat(context)
                        .hasNotFailed()
                        .doesNotHaveBean(OutboxEndpoint.class)
                        .doesNotHaveBean("outboxHealthIndicator"));
    }
}
