package dev.scsoutbox.internal.mongodb;

import dev.scsoutbox.internal.hooks.Hook;
import dev.scsoutbox.internal.hooks.Hooks;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.util.ClassUtils;

/** What the outbox needs of Spring Data MongoDB's internals. */
final class MongoHooks implements RuntimeHintsRegistrar {

    static final Hooks ALL = new Hooks();

    static final Hook SESSION = ALL.field(
            ClassUtils.resolveClassName(
                    "org.springframework.data.mongodb.MongoResourceHolder",
                    MongoDatabaseFactory.class.getClassLoader()),
            "session");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        ALL.register(hints);
    }
}
