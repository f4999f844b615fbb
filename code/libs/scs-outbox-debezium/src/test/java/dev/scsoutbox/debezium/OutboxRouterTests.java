package dev.scsoutbox.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class OutboxRouterTests {

    private static final Schema ROW = SchemaBuilder.struct()
            .field("id", Schema.STRING_SCHEMA)
            .field("destination", Schema.STRING_SCHEMA)
            .field("headers", Schema.STRING_SCHEMA)
            .field("payload", Schema.BYTES_SCHEMA)
            .field("kafka_record", Schema.OPTIONAL_BYTES_SCHEMA)
            .build();
    private static final Schema SOURCE =
            SchemaBuilder.struct().field("lsn", Schema.INT64_SCHEMA).build();
    private static final Schema MESSAGE =
            SchemaBuilder.struct().field("content", Schema.BYTES_SCHEMA).build();
    private static final Schema CHANGE = SchemaBuilder.struct()
            .field("op", Schema.STRING_SCHEMA)
            .field("source", SOURCE)
            .field("after", ROW)
            .field("message", MESSAGE)
            .build();

    /** As release 0.1 stores it: topic t, partition 3, timestamp 9, key k, the payload as value, and the header h=v. */
    private static final byte[] VERSION_1 = HexFormat.of()
            .parseHex("01 0000000174 00000003 0000000000000009 000000016b fffffffe 00000001 0000000168 0000000176"
                    .replace(" ", ""));

    private final OutboxRouter<SourceRecord> router = new OutboxRouter<>();

    private SourceRecord route(String operation, long position, String id, byte[] record) {
        return route(
                operation,
                position,
                new Struct(ROW)
                        .put("id", id)
                        .put("destination", "")
                        .put("headers", record != null && record.length == 0 ? "" : "{}")
                        .put("payload", ByteBuffer.wrap(new byte[] {42}))
                        .put("kafka_record", record));
    }

    private SourceRecord route(String operation, long position, Struct row) {
        Struct change = new Struct(CHANGE)
                .put("op", operation)
                .put("source", new Struct(SOURCE).put("lsn", position))
                .put("after", row)
                .put(
                        "message",
                        new Struct(MESSAGE).put("content", row.getString("id").getBytes(UTF_8)));
        return router.apply(new SourceRecord(Map.of(), Map.of(), "events", CHANGE, change));
    }

    @Test
    void readsWhatTheFirstReleaseStored() {
        SourceRecord record = route("r", 1, "id", VERSION_1);

        assertThat(record)
                .extracting(
                        SourceRecord::topic,
                        SourceRecord::kafkaPartition,
                        SourceRecord::timestamp,
                        SourceRecord::key,
                        SourceRecord::value)
                .containsExactly("t", 3, 9L, new byte[] {'k'}, new byte[] {42});
        assertThat(record.headers().lastWithName("h").value()).isEqualTo(new byte[] {'v'});
    }

    @Test
    void readsThePresentFormatOnlyIfItWasCapturedForCdc() {
        Function<String, SourceRecord> withFlags = flags -> {
            String head = Base64.getEncoder()
                    .encodeToString(HexFormat.of()
                            .parseHex("02 %s 0262 4b 04 0a 026b 01 01 0268 0276 00"
                                    .formatted(flags)
                                    .replace(" ", "")));
            return route(
                    "r",
                    1,
                    new Struct(ROW)
                            .put("id", "id")
                            .put("destination", "t")
                            .put("headers", "{\"scs-outbox-record\":\"" + head + "\"}")
                            .put("payload", new byte[] {42}));
        };

        assertThat(withFlags.apply("c502"))
                .extracting(
                        SourceRecord::topic,
                        SourceRecord::kafkaPartition,
                        SourceRecord::timestamp,
                        SourceRecord::key,
                        SourceRecord::value)
                .containsExactly("t", 3, 9L, new byte[] {'k'}, new byte[] {42});
        assertThat(withFlags.apply("c502").headers())
                .extracting(header -> header.key())
                .containsExactly("h", "scs-outbox-id", "scs-outbox-destination");
        assertThatThrownBy(() -> withFlags.apply("c402")).hasMessageContaining("without scs-outbox.cdc.capture");
    }

    @Test
    void stopsAtARecordThatIsCutShortOrOfAnotherVersion() {
        for (int length = 1; length < VERSION_1.length; length++) {
            byte[] cut = Arrays.copyOf(VERSION_1, length);
            assertThatThrownBy(() -> route("r", 1, "the-id", cut))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll("the-id", "damaged");
        }
        assertThatThrownBy(() -> route("r", 1, "id", new byte[] {9})).hasMessageContaining("Upgrade this plug-in");
    }

    @Test
    void passesInsertsOnlyWhileTheStreamIsKnownToFollowTheSnapshot() {
        assertThatThrownBy(() -> route("c", 50, "id", VERSION_1))
                .hasMessageContaining("without having read the outbox");

        assertThat(route("r", 50, "100 token", new byte[0])).isNull();
        assertThat(route("c", 60, "id", VERSION_1)).isNotNull();
        assertThat(route("m", 100, "of an earlier snapshot", null)).isNull();
        assertThatThrownBy(() -> route("c", 110, "id", VERSION_1)).hasMessageContaining("replaced during the snapshot");

        // The stream may report another position than the function got.
        route("m", 92, "token", null);
        assertThat(route("c", 110, "id", VERSION_1)).isNotNull();
        assertThat(route("d", 120, "id", VERSION_1)).isNull();
    }
}
