package dev.scsoutbox.internal.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.cloud.stream.function.StreamBridge;

class HooksTests {

    @Test
    void aMemberThatHasGoneIsNamedWhenTheHooksAreVerified() {
        Hooks hooks = new Hooks();
        hooks.field(BindingServiceProperties.class, "bindings");
        hooks.verify();

        hooks.method(BindingServiceProperties.class, "getBindings", String.class);
        assertThatThrownBy(hooks::verify)
                .isInstanceOf(OutboxConfigurationException.class)
                .hasMessageContainingAll("getBindings", "BindingServiceProperties", "Use a version");
    }

    @Test
    void aNativeImageKeepsThem() {
        RuntimeHints hints = new RuntimeHints();
        new StreamHooks().registerHints(hints, null);
        assertThat(hints.reflection().getTypeHint(StreamBridge.class).fields()).hasSize(1);
    }
}
