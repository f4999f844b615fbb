package dev.scsoutbox.internal.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.config.Contexts;
import dev.scsoutbox.internal.trace.MessageTracer;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.propagation.Propagator;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class OutboxTracingAutoConfigurationTests {

    private final ApplicationContextRunner runner = Contexts.withOwnStore()
            .withBean(ObservationRegistry.class, ObservationRegistry::create)
            .withBean(Propagator.class, () -> Propagator.NOOP);

    @Test
    void tracesByDefault() {
        runner.run(context -> assertThat(context).hasSingleBean(MessageTracer.class));
    }

    @Test
    void canBeTurnedOff() {
        runner.withPropertyValues("scs-outbox.tracing.enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(MessageTracer.class));
    }

    @Test
    void backsOffWithoutMicrometerTracing() {
        runner.withClassLoader(new FilteredClassLoader(Propagator.class))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(MessageTracer.class));
    }
}
