package dev.scsoutbox.internal.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.Origin;
import dev.scsoutbox.internal.relay.PublishingProperties.Strategy;
import dev.scsoutbox.serialization.AvroSerialization;
import dev.scsoutbox.serialization.JavaSerialization;
import dev.scsoutbox.serialization.JsonSerialization;
import dev.scsoutbox.serialization.SerializationEngine;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever bytes a row holds, reading it gives a message or a cause for holding it. */
class MessageReaderTests {

    private static final int CASES = Boolean.getBoolean("tests.all") ? 200_000 : 5000;
    private static final List<String> TRUSTED = List.of(Order.class.getPackageName());
    private static final List<SerializationEngine> ENGINES =
            List.of(new JavaSerialization(TRUSTED), new JsonSerialization(TRUSTED), new AvroSerialization());
    private static final List<String> TOKENS = List.of(
            "null",
            "[]",
            "{}",
            "1e999999999",
            "\"\"",
            "true",
            "\"scs-outbox-types\":",
            "\"scs-outbox-binder\":7,",
            "\\u0000");

    record Order(String note, List<Object> lines) implements Serializable {}

    @ParameterizedTest
    @CsvSource({"0,true", "1,true", "2,true", "0,false", "1,false", "2,false"})
    void aDamagedRowIsAMessageOrIsHeldWithADiscreetCause(int engine, boolean inHeaders) {
        MessageCodec codec = new MessageCodec(ENGINES.get(engine), ENGINES);
        Route route = SimulatedSender.routes(null, null).get("pipelined");
        MessageReader reader = new MessageReader(
                codec,
                new Dispatcher((binder, binding) -> route, "owner"),
                new Grouping(Strategy.KAFKA_MESSAGE_KEY, () -> null),
                destination -> Instant.MIN);
        Schema schema = SchemaBuilder.record("R")
                .fields()
                .optionalString("note")
                .name("list")
                .type()
                .array()
                .items()
                .longType()
                .noDefault()
                .endRecord();
        Object payload = engine == 2
                ? new GenericRecordBuilder(schema)
                        .set("note", "hunter2")
                        .set("list", List.of(1L, 2L))
                        .build()
                : new Order("hunter2", new ArrayList<>(List.of(1L, new BigDecimal("2.5"), Map.of("a", new int[] {1}))));
        MessageCodec.Encoded whole = codec.encode(
                Map.of(
                        "kafka_messageKey",
                        payload,
                        "note",
                        "hunter2",
                        "count",
                        5L,
                        "bytes",
                        new byte[3],
                        "id2",
                        new UUID(1, 2)),
                payload,
                new Origin("binder", false, false, false, List.of()),
                null);
        Random random = new Random(engine);
        int held = 0;

        for (int i = 0; i < CASES; i++) {
            String headers =
                    inHeaders ? new String(damage(whole.headers().getBytes(UTF_8), random), UTF_8) : whole.headers();
            byte[] bytes = inHeaders ? whole.payload() : damage(whole.payload(), random);
            PageEntry entry = reader.read(
                            List.of(new StoredMessage(
                                    1, new UUID(0, i).toString(), "b", "d", Instant.EPOCH, headers, bytes)),
                            Selection.NOT_HELD)
                    .get(0);
            if (entry.sender() != null) {
                assertThat(entry.delivery().message().getPayload()).isNotNull();
            } else {
                held++;
                SendFailure cause = catchThrowableOfType(SendFailure.class, entry::delivery);
                assertThat(cause.reason()).as("case %d", i).isIn(Hold.Reason.UNREADABLE, Hold.Reason.INCOMPATIBLE);
                assertThat(cause.getMessage()).as("case %d", i).isNotBlank().doesNotContain("hunter2");
            }
        }
        assertThat(held).isStrictlyBetween(CASES / 10, CASES);
    }

    private static byte[] damage(byte[] whole, Random random) {
        int start = random.nextInt(whole.length);
        int end = random.nextInt(10) == 0 ? whole.length : Math.min(whole.length, start + random.nextInt(5));
        byte[] inserted = new byte[random.nextBoolean() ? end - start : random.nextInt(5)];
        switch (random.nextInt(4)) {
            case 0 -> inserted = TOKENS.get(random.nextInt(TOKENS.size())).getBytes(UTF_8);
            case 1 -> Arrays.fill(inserted, (byte) (random.nextBoolean() ? 0x7f : 0xfe));
            default -> random.nextBytes(inserted);
        }
        return ByteBuffer.allocate(whole.length - (end - start) + inserted.length)
                .put(whole, 0, start)
                .put(inserted)
                .put(whole, end, whole.length - end)
                .array();
    }
}
