package dev.scsoutbox.starter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.stream.binder.test.OutputDestination;
import org.springframework.cloud.stream.binder.test.TestChannelBinderConfiguration;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

class JdbcStarterTests {

    @EnableAutoConfiguration
    @Import(TestChannelBinderConfiguration.class)
    static class Application {}

    @Test
    void publishesWithEveryFeatureOnAndNothingOptionalOnTheClassPath() {
        assertThat(List.of(
                        "org.apache.avro.Schema",
                        "io.micrometer.core.instrument.MeterRegistry",
                        "org.apache.catalina.Server",
                        "reactor.netty.DisposableServer",
                        "org.apache.kafka.clients.producer.Producer",
                        "com.rabbitmq.client.Channel",
                        "com.mongodb.client.MongoClient"))
                .noneMatch(name -> ClassUtils.isPresent(name, null));

        try (ConfigurableApplicationContext context = SpringApplication.run(
                Application.class,
                "--spring.datasource.generate-unique-name=true",
                "--scs-outbox.metrics.enabled=true",
                "--scs-outbox.publishing.after-commit=true",
                "--scs-outbox.publishing.archive.enabled=true",
                "--scs-outbox.publishing.archive.json-payload-enabled=true",
                "--spring.cloud.stream.output-bindings=orders",
                "--spring.cloud.stream.bindings.orders.producer.use-native-encoding=true")) {
            context.getBean(TransactionTemplate.class)
                    .executeWithoutResult(
                            status -> context.getBean(StreamBridge.class).send("orders", List.of(1L)));

            assertThat(context.getBean(OutputDestination.class)
                            .receive(60_000, "orders")
                            .getHeaders())
                    .containsEntry("scs-outbox-destination", "orders");
        }
    }
}
