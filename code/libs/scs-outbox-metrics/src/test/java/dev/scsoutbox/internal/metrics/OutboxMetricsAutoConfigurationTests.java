package dev.scsoutbox.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.config.Contexts;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class OutboxMetricsAutoConfigurationTests {

    private static final String ENABLED = "scs-outbox.metrics.enabled=true";

    private final ApplicationContextRunner runner =
            Contexts.withOwnStore().withBean(MeterRegistry.class, SimpleMeterRegistry::new);

    @Test
    void isOffByDefault() {
        runner.run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(OutboxMeters.class));
    }

    @Test
    void showsItsGaugesOnceItIsOn() {
        runner.withPropertyValues(ENABLED)
                .run(context -> assertThat(context.getBean(MeterRegistry.class)
                                .find("outbox.messages.pending")
                                .gauge())
                        .isNotNull());
    }

    @Test
    void onlyWarnsWithoutMicrometer() {
        Contexts.withOwnStore()
                .withPropertyValues(ENABLED)
                .withClassLoader(new FilteredClassLoader(MeterRegistry.class))
                .run(context -> assertThat(context)
                        .hasBean("outboxMissingRegistryWarning")
                        .doesNotHaveBean("outboxMeters"));
    }
}
