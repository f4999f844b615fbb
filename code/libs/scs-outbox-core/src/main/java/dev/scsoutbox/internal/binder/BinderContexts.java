package dev.scsoutbox.internal.binder;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.cloud.stream.binder.Binder;
import org.springframework.cloud.stream.binder.DefaultBinderFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/** Remembers each binder's name and environment, because a binder has no method that returns them. */
final class BinderContexts implements DefaultBinderFactory.Listener {

    record Origin(String name, Environment environment) {}

    private final Map<Object, Origin> origins = new ConcurrentHashMap<>();
    private final ApplicationContext application;

    BinderContexts(ApplicationContext application) {
        this.application = application;
    }

    @Override
    public void afterBinderContextInitialized(String name, ConfigurableApplicationContext binderContext) {
        origins.put(binderContext.getBean(Binder.class), new Origin(name, binderContext.getEnvironment()));
    }

    Origin of(Binder<?, ?, ?> binder) {
        // A binder that is a bean of the application has no context of its own.
        return origins.computeIfAbsent(binder, bean -> {
            String name = Arrays.stream(application.getBeanNamesForType(Binder.class))
                    .filter(candidate -> application.getBean(candidate) == bean)
                    .findFirst()
                    .orElse(bean.getClass().getSimpleName());
            return new Origin(name, application.getEnvironment());
        });
    }
}
