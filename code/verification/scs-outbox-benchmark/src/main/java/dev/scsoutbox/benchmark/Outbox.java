package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.MimeTypeUtils;

/** The outbox as an application has it: filled through StreamBridge, and drained at default settings. */
record Outbox(SqlServer server, String brokers) implements Contender {

    private static final int PER_TRANSACTION = 5000;

    @EnableAutoConfiguration
    static class Application {}

    @Override
    public String name() {
        return "scs-outbox";
    }

    @Override
    public Drain prepare(Workload workload, String topic) {
        SqlDatabase database = server.newDatabase();
        Map<String, Object> properties = new HashMap<>(database.properties());
        properties.put("spring.cloud.stream.kafka.binder.brokers", brokers);
        properties.put("spring.cloud.stream.bindings.out.destination", topic);
        properties.put("scs-outbox.publishing.paused", true);
        ConfigurableApplicationContext application = new SpringApplicationBuilder(Application.class)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .web(WebApplicationType.NONE)
                .initializers((ConfigurableApplicationContext context) -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource("bench", properties)))
                .run();
        fill(application, workload);
        OutboxMessageRepository store = application.getBean(OutboxMessageRepository.class);
        return new Drain() {
            @Override
            public void run() {
                properties.put("scs-outbox.publishing.paused", false);
                application.publishEvent(new EnvironmentChangeEvent(Set.of("scs-outbox.publishing.paused")));
                await().atMost(Duration.ofMinutes(10))
                        .pollInSameThread()
                        .pollInterval(Duration.ofMillis(20))
                        .until(() -> store.backlog().pending().isEmpty());
            }

            @Override
            public void close() {
                application.close();
                database.jdbc().execute("DROP TABLE SCS_OUTBOX");
            }
        };
    }

    private static void fill(ApplicationContext application, Workload workload) {
        StreamBridge bridge = application.getBean(StreamBridge.class);
        TransactionTemplate transactions = application.getBean(TransactionTemplate.class);
        for (int start = 0; start < workload.messages(); start += PER_TRANSACTION) {
            IntStream numbers = IntStream.range(start, Math.min(workload.messages(), start + PER_TRANSACTION));
            transactions.executeWithoutResult(status -> numbers.forEach(number -> bridge.send(
                    "out",
                    MessageBuilder.withPayload(workload.payload(number))
                            .setHeader(KafkaHeaders.KEY, workload.key(number))
                            .build(),
                    MimeTypeUtils.APPLICATION_OCTET_STREAM)));
        }
    }
}
