package dev.scsoutbox.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.config.Contexts;
import dev.scsoutbox.internal.relay.LocalRelay;
import org.junit.jupiter.api.Test;

class OutboxTestAutoConfigurationTests {

    @Test
    void isOnlyThereWhenATestAsksForIt() {
        Contexts.withOwnStore()
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(OutboxTester.class));
    }

    @Test
    void stopsTheRelayAndSuppliesATester() {
        Contexts.withOwnStore()
                .withUserConfiguration(OutboxTestAutoConfiguration.class)
                .run(context -> {
                    assertThat(context.getBean(LocalRelay.class).isRunning()).isFalse();
                    assertThat(context.getBean(OutboxTester.class).pending("out"))
                            .isEmpty();
                });
    }
}
