package dev.scsoutbox.internal.hooks;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.util.ReflectionUtils;

/** One module's hooks. They are checked together at start-up, so a framework that has changed can't fail a later send. */
public final class Hooks {

    private final List<Hook> all = new CopyOnWriteArrayList<>();

    public Hook field(Class<?> type, String name) {
        return add(new Hook(type, name, () -> ReflectionUtils.findField(type, name)));
    }

    public Hook method(Class<?> type, String name, Class<?>... parameters) {
        return add(new Hook(type, name, () -> ReflectionUtils.findMethod(type, name, parameters)));
    }

    /** Throws if one of them is gone. */
    public void verify() {
        all.forEach(Hook::member);
    }

    /** Keeps them in a native image. */
    public void register(RuntimeHints hints) {
        for (Hook hook : all) {
            if (hook.member() instanceof Field field) {
                hints.reflection().registerField(field);
            } else {
                hints.reflection().registerMethod((Method) hook.member(), ExecutableMode.INVOKE);
            }
        }
    }

    private Hook add(Hook hook) {
        all.add(hook);
        return hook;
    }
}
