package dev.scsoutbox.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.internal.binder.BinderAdapter;
import dev.scsoutbox.internal.config.Contexts;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.kafka.core.KafkaTemplate;

class KafkaOutboxAutoConfigurationTests {

    private final ApplicationContextRunner runner = Contexts.withOwnStore();

    @Test
    void fencesByDefaultAndLeavesBootItsTemplate() {
        runner.run(context -> {
            assertThat(context).hasSingleBean(KafkaBinderAdapter.class);
            assertThat(context.getBean(KafkaOutboxProperties.class))
                    .extracting(KafkaOutboxProperties::fencing, KafkaOutboxProperties::exactlyOnce)
                    .containsExactly(true, List.of());
            assertThat(context.getBeanProvider(KafkaTemplate.class).getIfUnique())
                    .isExactlyInstanceOf(KafkaTemplate.class);
            assertThat(context.getBean("outboxKafkaTemplate")).isInstanceOf(OutboxKafkaTemplate.class);
        });
    }

    @Test
    void takesItsSettings() {
        runner.withPropertyValues(
                        "scs-outbox.kafka.exactly-once= orders , ", "spring.kafka.template.default-topic=orders")
                .run(context -> {
                    assertThat(context.getBean(KafkaOutboxProperties.class).exactlyOnce())
                            .containsExactly("orders");
                    assertThat(context.getBean("outboxKafkaTemplate", OutboxKafkaTemplate.class)
                                    .getDefaultTopic())
                            .isEqualTo("orders");
                });
    }

    @Test
    void backsOffWithoutTheBinder() {
        runner.withClassLoader(new FilteredClassLoader(KafkaMessageChannelBinder.class))
                .run(context -> assertThat(context)
                        .hasNotFailed()
                        .doesNotHaveBean(BinderAdapter.class)
                        .doesNotHaveBean("outboxKafkaTemplate"));
    }
}
