package dev.scsoutbox.internal.binder;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.cloud.stream.binder.DefaultBinding;
import org.springframework.cloud.stream.binder.ProducerProperties;

/** What {@link PrivateChannel} and {@link OutputBinding} reach by reflection. */
class BinderHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.reflection()
                .registerType(DefaultBinding.class, MemberCategory.ACCESS_DECLARED_FIELDS)
                .registerType(ProducerProperties.class, MemberCategory.INVOKE_PUBLIC_METHODS);
    }
}
