package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.SqlServer;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.cloud.stream.binder.Binder;
import org.springframework.cloud.stream.binder.Binding;
import org.springframework.cloud.stream.binder.ConsumerProperties;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.binder.kafka.support.ProducerConfigCustomizer;
import org.springframework.cloud.stream.binding.BindingService;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.SubscribableChannel;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.StringUtils;

/** A bad setting fails start-up, and the failure names the property and the cure. */
class SettingsTests extends EndToEnd {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dead-letters.retention=30",
                "publishing.archive.retention= 2592000000 ",
                "inbox.retention=${days}"
            })
    void aRetentionNeedsItsUnit(String setting) {
        assertThat(app().with(
                                "days=14000",
                                "scs-outbox.inbox.enabled=true",
                                "scs-outbox.publishing.archive.enabled=true",
                                "scs-outbox." + setting)
                        .failure())
                .contains("scs-outbox." + setting.split("=", 2)[0], "with its unit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dead-letters.retention=1M", "publishing.archive.retention= 6 m ", "inbox.retention=1m"})
    void aRetentionInMinutesOrMonthsIsRefused(String setting) {
        assertThat(app().with(
                                "scs-outbox.inbox.enabled=true",
                                "scs-outbox.publishing.archive.enabled=true",
                                "scs-outbox." + setting)
                        .failure())
                .contains("scs-outbox." + setting.split("=", 2)[0], "30d", "PT30M");
    }

    @Test
    void eachRetentionIsLogged(CapturedOutput log) {
        app().with("scs-outbox.inbox.enabled=true", "scs-outbox.dead-letters.retention=pt30m")
                .start();

        assertThat(log)
                .contains(
                        "scs-outbox.dead-letters.retention deletes rows after 30 minutes",
                        "scs-outbox.inbox.retention deletes rows after 14 days");
    }

    @ParameterizedTest
    @CsvSource({
        "scs-outbox.inbox.enable, inbox.enabled",
        "scs-outbox.publishing.pause, publishing.paused",
        "scs-outbox.bindings.exclusion[0], bindings.exclusions",
        "SCS_OUTBOX_PUBLISHING_AFTERCOMMIT, publishing.after-commit"
    })
    void aNearMissOfAKeyFailsStartUp(String key, String meant) {
        App.Builder app =
                key.startsWith("SCS") ? app().withEnvironment(Map.of(key, "true")) : app().with(key + "=true");

        assertThat(app.failure()).contains(key, "scs-outbox." + meant);
    }

    @Test
    void anyOtherUnknownKeyWarns(CapturedOutput log) {
        app().with("scs-outbox.colour=hunter2").start();

        assertThat(log)
                .containsOnlyOnce("no property of the outbox")
                .contains("scs-outbox.colour")
                .doesNotContain("hunter2");
    }

    private static final String EXCLUDE = "scs-outbox.bindings.exclusions";

    @Override
    Store newStore() {
        return SqlStore.on(SqlServer.H2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            enabled                               | maybe               | Update your application's configuration
            max-message-size                      | 0                   | a positive size
            bindings.inclusions                   | ouf                 | Correct the name
            bindings.exclusions                   | ouf                 | Correct the name
            bindings.exclusions                   | regex:(             | Write a Java regular expression
            serialization.engine                  | kryo                | JAVA
            serialization.trusted-packages        | *                   | package names
            publishing.batch-size                 | 0                   | 1 or more
            publishing.grouping-strategy          | random              | KAFKA_MESSAGE_KEY
            publishing.grouping-strategy          | CUSTOM_GROUPING_KEY | Define a GroupingKeyGenerator
            publishing.retry.initial-delay        | 0s                  | a positive duration
            publishing.retry.max-delay            | 1ms                 | at least
            publishing.scheduler.task-name        | ' '                 | 1 to 64 characters
            publishing.scheduler.fixed-rate       | -1                  | a positive duration
            publishing.scheduler.fixed-rate       | soon                | such as 5s
            publishing.scheduler.cron-expression  | * * *               | six fields
            publishing.scheduler.initial-delay    | -1s                 | zero or more
            publishing.scheduler.lock-at-most-for | 300                 | 1s or more
            publishing.scheduler.lease            | 10                  | 1s or more
            jdbc.table-name                       | x; DROP TABLE y     | a plain identifier
            jdbc.schema                           | "a"                 | a plain identifier
            jdbc.initialize-schema                | sometimes           | EMBEDDED
            """)
    void aBadValueFailsStartUp(String property, String value, String cure, CapturedOutput log) {
        app().with("scs-outbox." + property + "=" + value).failure();

        assertThat(log.getAll().substring(log.getAll().indexOf("APPLICATION FAILED TO START")))
                .contains("scs-outbox." + property, cure);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spring.cloud.stream.kafka.bindings.out.producer.sync=false",
                "spring.cloud.stream.kafka.default.producer.sync=false",
                "spring.cloud.stream.kafka.binder.required-acks=1",
                "spring.cloud.stream.kafka.binder.producer-properties.acks=0",
                "spring.cloud.stream.kafka.binder.configuration.enable.idempotence=FALSE",
                "spring.cloud.stream.kafka.bindings.out.producer.configuration.acks=1",
                "spring.cloud.stream.kafka.default.producer.configuration.retries=0",
                "spring.kafka.producer.acks=1",
                "spring.kafka.properties.enable.idempotence=false"
            })
    void aSettingThatGivesUpTheAcknowledgementFailsStartUp(String setting) {
        String property = setting.split("=", 2)[0];
        assertThat(app().with(setting).failure())
                .contains("binding \"out\" on binder \"kafka\"", "Remove " + property, EXCLUDE)
                .doesNotContain("enforce-producer-sync");

        assertThat(app().with(
                                "stream.binders.own.type=kafka",
                                "stream.default-binder=own",
                                "stream.binders.own.environment." + setting)
                        .failure())
                .contains("binding \"out\" on binder \"own\"", "Remove " + property);
    }

    @Test
    void anUndeclaredDestinationFailsAtItsFirstSendAndAnExcludedOneNever() {
        App app = app().with("kafka.default.producer.sync=false", EXCLUDE + "=out")
                .start();
        app.send("out", "direct");

        assertThatThrownBy(() -> app.commit(newTopic(), "x"))
                .hasMessageContainingAll("Remove spring.cloud.stream.kafka.default.producer.sync", EXCLUDE);
        awaitValues(topic, "direct");
        assertThat(store().pending()).isZero();
    }

    @Test
    void aCustomizerThatGivesUpTheAcknowledgementFailsStartUp() {
        ProducerConfigCustomizer customizer = (config, binding, destination) -> config.put("acks", "0");

        assertThat(app().bean("customizer", ProducerConfigCustomizer.class, customizer)
                        .failure())
                .contains("acks that a customizer");
    }

    @ParameterizedTest
    @CsvSource({"true, all, true", "false, 1, "})
    void theRelaysProducerKeepsWhatTheUserChose(boolean enforce, String acks, String idempotence, CapturedOutput log) {
        Recorder.CONFIGS.clear();
        app().with(
                        "scs-outbox.bindings.enforce-producer-sync=" + enforce,
                        "spring.kafka.producer.acks=" + acks,
                        "kafka.bindings.out.producer.configuration.linger.ms=0",
                        "kafka.bindings.out.producer.configuration.metric.reporters=" + Recorder.class.getName())
                .start()
                .commit("out", "0");

        assertThat(drained(topic)).containsExactly("0");
        assertThat(Recorder.CONFIGS)
                .anySatisfy(config -> assertThat(Stream.of("acks", "enable.idempotence", "linger.ms")
                                .map(config::get)
                                .map(value -> Objects.toString(value, null)))
                        .containsExactly(acks, idempotence, "0"));
        assertThat(StringUtils.countOccurrencesOf(log.getAll(), "enforce-producer-sync is false"))
                .isEqualTo(enforce ? 0 : 1);
        assertThat(StringUtils.countOccurrencesOf(log.getAll(), "The outbox covers binding \"out\""))
                .isOne();
    }

    @Test
    void anotherBinderMustBeDeclaredSynchronous() {
        OtherBinder binder = new OtherBinder();
        App.Builder builder = app().bean("other", OtherBinder.class, binder).with("stream.default-binder=other");
        assertThat(builder.failure())
                .contains("binding \"out\" on binder \"other\"", "scs-outbox.bindings.synchronous-binders", EXCLUDE);

        builder.with("scs-outbox.bindings.synchronous-binders=Other").start().commitAll("out", numbers(3));
        awaitPending(0);
        assertThat(binder.received).isEqualTo(numbers(3));
    }

    @Test
    void anApplicationWithItsOwnBindingServiceDoesNotStart() {
        assertThat(app().bean("bindingService", BindingService.class, new BindingService(null, null, null))
                        .failure())
                .contains("BindingService of its own", "Remove the bean bindingService");
    }

    @Test
    void anApplicationWithoutADataSourceDoesNotStart() {
        assertThat(app().with("spring.autoconfigure.exclude=" + DataSourceAutoConfiguration.class.getName())
                        .failure())
                .contains("has no DataSource", "for blocking applications");
    }

    @Test
    void takesSettingsAsPeopleTypeThem() {
        App app = app().with(
                        "scs-outbox.maxMessageSize= 1 kb ",
                        "scs-outbox.publishing.grouping_strategy= kafka-message-key ",
                        "scs-outbox.publishing.batch-size= 5 ",
                        "scs-outbox.publishing.scheduler.fixed-rate= 50 MS ",
                        "scs-outbox.publishing.scheduler.lease=pt5s",
                        "scs-outbox.publishing.scheduler.lock-at-most-for=5M ",
                        "scs-outbox.publishing.scheduler.cron-expression=",
                        "scs-outbox.serialization.trusted-packages=java.io.*, ",
                        "scs-outbox.jdbc.table-name= scs_Outbox ",
                        "scs-outbox.jdbc.schema=",
                        "scs-outbox.jdbc.initialize-schema=Embedded ")
                .start();
        app.commit(
                "out",
                MessageBuilder.withPayload("0".getBytes(UTF_8))
                        .setHeader("file", new File("f"))
                        .build());

        assertThat(drained(topic)).containsExactly("0");
        assertThatThrownBy(() -> app.commit("out", new byte[2000])).hasMessageContaining("which is 1024");
    }

    /** Notes the settings of the clients that it is made for. */
    public static class Recorder implements MetricsReporter {
        static final List<Map<String, ?>> CONFIGS = new CopyOnWriteArrayList<>();

        @Override
        public void configure(Map<String, ?> config) {
            if (String.valueOf(config.get("client.id")).contains("-outbox-")) {
                CONFIGS.add(config);
            }
        }

        @Override
        public void init(List<KafkaMetric> metrics) {}

        @Override
        public void metricChange(KafkaMetric metric) {}

        @Override
        public void metricRemoval(KafkaMetric metric) {}

        @Override
        public void close() {}
    }

    static class OtherBinder implements Binder<MessageChannel, ConsumerProperties, ProducerProperties> {

        final List<String> received = new CopyOnWriteArrayList<>();

        @Override
        public Binding<MessageChannel> bindProducer(
                String name, MessageChannel channel, ProducerProperties properties) {
            ((SubscribableChannel) channel)
                    .subscribe(message -> received.add(new String((byte[]) message.getPayload(), UTF_8)));
            return () -> {};
        }

        @Override
        public Binding<MessageChannel> bindConsumer(
                String name, String group, MessageChannel channel, ConsumerProperties properties) {
            throw new UnsupportedOperationException();
        }
    }
}
