package dev.scsoutbox.internal.rabbit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.binder.BinderAdapter;
import dev.scsoutbox.internal.config.Contexts;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.stream.binder.rabbit.RabbitMessageChannelBinder;

class RabbitOutboxAutoConfigurationTests {

    private final ApplicationContextRunner runner = Contexts.withOwnStore();

    @Test
    void dropsNothingByDefault() {
        runner.run(
                context -> assertThat(context.getBean(RabbitBinderAdapter.class).dropUnroutable())
                        .isEmpty());
    }

    @Test
    void takesItsSettings() {
        runner.withPropertyValues("scs-outbox.rabbit.drop-unroutable=a, b")
                .run(context -> assertThat(
                                context.getBean(RabbitBinderAdapter.class).dropUnroutable())
                        .containsExactly("a", "b"));
    }

    @Test
    void backsOffWithoutTheBinder() {
        runner.withClassLoader(new FilteredClassLoader(RabbitMessageChannelBinder.class))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(BinderAdapter.class));
    }
}
