package dev.scsoutbox.internal.config;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.relay.SimulatedStore;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ContextConsumer;
import org.springframework.core.NestedExceptionUtils;

/** Application contexts with every auto-configuration on the module's class path, and no server. */
public final class Contexts {

    @EnableAutoConfiguration
    static class Everything {}

    private Contexts() {}

    public static ApplicationContextRunner withoutAStore() {
        return new ApplicationContextRunner().withUserConfiguration(Everything.class);
    }

    public static ApplicationContextRunner withOwnStore() {
        return withoutAStore().withBean(OutboxMessageRepository.class, () -> new SimulatedStore(System::nanoTime));
    }

    /** Checks that start-up stops, and that the innermost cause says this. */
    public static ContextConsumer<AssertableApplicationContext> failWith(String... parts) {
        return context -> assertThat(NestedExceptionUtils.getMostSpecificCause(
                        requireNonNull(context.getStartupFailure(), "It has started")))
                .hasMessageContainingAll(parts);
    }
}
