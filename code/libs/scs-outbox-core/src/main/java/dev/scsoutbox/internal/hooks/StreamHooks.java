package dev.scsoutbox.internal.hooks;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.cloud.stream.binder.DefaultBinding;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.cloud.stream.function.StreamBridge;

/** What the outbox needs of Spring Cloud Stream's internals. */
public final class StreamHooks implements RuntimeHintsRegistrar {

    public static final Hooks ALL = new Hooks();

    public static final Hook BINDINGS = ALL.field(BindingServiceProperties.class, "bindings");
    public static final Hook BINDING_CALLBACK = ALL.field(StreamBridge.class, "destinationBindingCallback");
    public static final Hook HANDLER = ALL.field(DefaultBinding.class, "lifecycle");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        ALL.register(hints);
        hints.reflection().registerType(ProducerProperties.class, MemberCategory.INVOKE_PUBLIC_METHODS);
    }
}
