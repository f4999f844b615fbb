package dev.scsoutbox.internal.binder;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.cloud.stream.binder.DefaultBinding;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.cloud.stream.function.StreamBridge;

/** What the outbox reaches of Spring Cloud Stream by reflection. */
class BinderHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.reflection()
                .registerType(StreamBridge.class, MemberCategory.ACCESS_DECLARED_FIELDS)
                .registerType(DefaultBinding.class, MemberCategory.ACCESS_DECLARED_FIELDS)
                .registerType(BindingServiceProperties.class, MemberCategory.ACCESS_DECLARED_FIELDS)
                .registerType(ProducerProperties.class, MemberCategory.INVOKE_PUBLIC_METHODS);
    }
}
