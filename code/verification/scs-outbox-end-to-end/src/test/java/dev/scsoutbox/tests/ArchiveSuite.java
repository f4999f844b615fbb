package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.shipping.Shipment;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.publish.archive.json.JsonMapper;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.support.KafkaNull;
import org.springframework.kafka.support.serializer.ToStringSerializer;
import tools.jackson.databind.ObjectMapper;

/** The archive, which each store has its own of. */
abstract class ArchiveSuite extends EndToEnd {

    private static final String ARCHIVE = "scs-outbox.publishing.archive.enabled=true";

    record Note(String text) implements Serializable {}

    record Secret(String text) implements Serializable {}

    static class Mappers {

        @Bean
        JsonMapper<Secret> secrets() {
            return secret -> "{\"text\":\"***\"}";
        }

        @Bean
        JsonMapper<Number> numbers() {
            return number -> {
                throw new IllegalStateException();
            };
        }
    }

    @Test
    void archivesEveryKindOfMessageInTheOriginalsTable() {
        store().createArchiveAsOriginal();
        App app = app().source(Mappers.class)
                .binding("native", topic)
                .with(
                        ARCHIVE,
                        "scs-outbox.publishing.archive.json-payload-enabled=true",
                        "scs-outbox.publishing.paused=true",
                        "stream.bindings.native.producer.use-native-encoding=true",
                        "kafka.bindings.native.producer.configuration.value.serializer="
                                + ToStringSerializer.class.getName())
                .start();
        String awkward = "{\"a.b\":{\"$date\":1,\"$ref\":[true,null,1.5]},\"nul\\u0000\":\"\\u0000 \\\\u0000 😀\"}";
        Shipment shipment = SerializationTests.shipment(1);
        app.commit(
                "out",
                awkward,
                "not \0 json",
                KafkaNull.INSTANCE,
                "x".repeat(100_000),
                "[".repeat(400) + "1e999999" + "]".repeat(400));
        app.commit("native", new Note("plain"), new Secret("hunter2"), shipment, 7L);
        List<String> ids = store().ids();
        app.refresh("scs-outbox.publishing.paused", "false");
        awaitPending(0);

        Map<String, Map<String, Object>> archive = store().archive();
        assertThat(archive).hasSize(10).containsKey("old");
        List<Map<String, Object>> rows = ids.stream().map(archive::get).toList();
        assertThat(rows)
                .extracting(row -> (Long) row.get("position"))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(rows.get(0))
                .containsEntry("payload", awkward.getBytes(UTF_8))
                .containsAllEntriesOf(Map.of(
                        "bindingname",
                        "out",
                        "destination",
                        topic,
                        "contenttype",
                        "application/json",
                        "serialization",
                        "none"));
        assertJson(rows.get(0), awkward.replace("l\\u0000\":\"\\u0000", "l\uFFFD\":\"\uFFFD"));
        assertThat(Stream.of(1, 2, 3, 8).map(index -> rows.get(index).get("jsonpayload")))
                .containsOnlyNulls();
        assertThat(app.bean(MessageCodec.class)
                        .decode(topic, (String) rows.get(2).get("headers"), new byte[0])
                        .payload())
                .isSameAs(KafkaNull.INSTANCE);
        assertThat(rows.get(5).get("contenttype")).isNull();
        assertThat(rows.get(5)).containsEntry("payload", "Note[text=plain]".getBytes(UTF_8));
        assertJson(rows.get(5), "{\"text\":\"plain\"}");
        assertJson(rows.get(6), "{\"text\":\"***\"}");
        assertThat(new ObjectMapper()
                        .readTree((String) rows.get(7).get("jsonpayload"))
                        .at("/to/com.example.shipping.Address/city")
                        .asString())
                .isEqualTo("Vigo");
    }

    @Test
    void archivesARedeliveryOnceAndPublishesOnWhenTheArchiveIsGone() {
        MeterRegistry meters = new SimpleMeterRegistry();
        Runnable[] onPublish = {() -> {}};
        App app = app().with(ARCHIVE, "scs-outbox.metrics.enabled=true", "scs-outbox.publishing.batch-size=20")
                .bean("meters", MeterRegistry.class, meters)
                .bean("saboteur", OutboxMessagePublisherInterceptor.class, message -> onPublish[0].run())
                .start();
        String other = newTopic();
        app.commit(other, "before it");
        Store.OriginalRow repeated = Store.OriginalRow.of(other, other, Instant.now(), "repeated");
        store().insertAsOriginal(repeated);
        awaitPending(0);
        app.refresh("scs-outbox.publishing.paused", "true");
        store().insertAsOriginal(repeated);
        app.commit(other, "beside it");
        app.refresh("scs-outbox.publishing.paused", "false");
        assertThat(drained(other)).hasSize(4);
        assertThat(store().archive())
                .hasSize(3)
                .allSatisfy((id, row) -> assertThat(row.get("jsonpayload")).isNull());
        assertThat(meters.find("outbox.publishing.postsend.errors").counter()).isNull();

        AtomicInteger published = new AtomicInteger();
        onPublish[0] = () -> {
            if (published.incrementAndGet() == 30) {
                store().breakArchive();
            }
        };
        app.commitAll("out", numbers(100));

        assertThat(drained(topic)).isEqualTo(numbers(100));
        assertThat(meters.get("outbox.publishing.postsend.errors")
                        .tags("interceptor", "Archiver", "destination", topic)
                        .counter()
                        .count())
                .isEqualTo(3);
    }

    private static void assertJson(Map<String, Object> row, String expected) {
        ObjectMapper json = new ObjectMapper();
        assertThat(json.readTree((String) row.get("jsonpayload"))).isEqualTo(json.readTree(expected));
    }
}
