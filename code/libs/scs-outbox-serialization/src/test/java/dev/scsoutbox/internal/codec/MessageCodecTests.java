package dev.scsoutbox.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.scsoutbox.internal.serialization.CodecException;
import dev.scsoutbox.serialization.JavaSerialization;
import dev.scsoutbox.serialization.SerializationEngine;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.MimeType;

class MessageCodecTests {

    private static final JavaSerialization JAVA = new JavaSerialization(List.of());

    private static final Origin ORIGIN = new Origin("second", true, false, false, List.of());

    private final MessageCodec codec = new MessageCodec(JAVA, List.of());

    @Test
    void headersKeepTheirValuesAndTypes() {
        Map<String, Object> headers = new HashMap<>();
        List.of(
                        "text \0 \ud800 😀",
                        1,
                        1L,
                        (short) 1,
                        (byte) 1,
                        'c',
                        true,
                        Double.NaN,
                        0.1f,
                        new BigDecimal("1.50"),
                        BigInteger.ONE,
                        new byte[] {0, -1},
                        UUID.randomUUID(),
                        Instant.EPOCH,
                        MimeType.valueOf("a/b;c=d"),
                        LocalDate.EPOCH,
                        DayOfWeek.MONDAY,
                        List.of(1L, "a"),
                        Map.of("k", Set.of(2)),
                        new int[] {1})
                .forEach(value -> headers.put(value.getClass().getName(), value));
        headers.put("scs-outbox-types", 5L);
        headers.put("scs-outbox-header-scs-outbox-types", "escaped twice");
        headers.put("nothing", null);

        MessageCodec.Encoded encoded = codec.encode(headers, new byte[0], ORIGIN, null);
        RowContent content = decode(codec, encoded);

        assertThat(encoded.headers()).matches("\\p{ASCII}*");
        assertThat(content.headers()).containsExactlyInAnyOrderEntriesOf(headers);
        assertThat(content.binder()).isEqualTo("second");
    }

    @Test
    void aFinishedRowStoresNothingTwice() {
        Map<String, Object> headers = Map.of("h", "v", "kafka_messageKey", "k", "n", 7L);
        BrokerRecord record = new BrokerRecord(
                'K',
                "d",
                3,
                9,
                BrokerRecord.Part.of(new byte[] {'k'}),
                BrokerRecord.Part.of(new byte[] {'p'}),
                List.of(new BrokerRecord.Header("h", new byte[] {'v'})),
                new byte[0]);

        MessageCodec.Encoded encoded =
                codec.encode(headers, "p", record, new Origin("b", true, false, true, List.of()), null, true);

        String head = Base64.getEncoder()
                .encodeToString(HexFormat.of()
                        .parseHex("02 c502 0262 4b 04 0a 026b 01 01 0268 0276 00 00 01 00 00 00 00".replace(" ", "")));
        assertThat(encoded.headers())
                .isEqualTo(
                        "{\"scs-outbox-record\":\"" + head + "\",\"n\":\"7\",\"scs-outbox-types\":{\"n\":\"long\"}}");
        RowContent content = decode(codec, encoded);
        assertThat(content.record()).usingRecursiveComparison().isEqualTo(record);
        assertThat(content.headers()).isEqualTo(headers);
        assertThat(content.payload()).isEqualTo("p");
    }

    @Test
    void aKeyHasTheSameGroupInBothFormats() {
        BrokerRecord record = new BrokerRecord(
                'K',
                "d",
                -1,
                -1,
                BrokerRecord.Part.of(new byte[] {0, 7}),
                BrokerRecord.Part.of(null),
                List.of(),
                new byte[0]);
        String earlier = "{\"kafka_messageKey\":\"7\",\"scs-outbox-types\":{\"kafka_messageKey\":\"short\"}}";

        assertThat(decode(codec, codec.encode(Map.of("kafka_messageKey", (short) 7), "", record, ORIGIN, null, false))
                        .groupKey())
                .isEqualTo(codec.decode("d", earlier, new byte[0]).groupKey())
                .containsExactly('7');
    }

    private static RowContent decode(MessageCodec codec, MessageCodec.Encoded encoded) {
        return codec.decode("d", encoded.headers(), encoded.payload());
    }

    @Test
    void aRowNamesItsEngine() {
        SerializationEngine text = new SerializationEngine() {
            @Override
            public byte[] serialize(Object value) {
                return value.toString().getBytes(UTF_8);
            }

            @Override
            public Object deserialize(byte[] bytes) {
                return new String(bytes, UTF_8);
            }
        };
        MessageCodec switched = new MessageCodec(text, List.of(JAVA));
        MessageCodec.Encoded before = codec.encode(Map.of(), "before", ORIGIN, null);
        MessageCodec.Encoded after = switched.encode(Map.of(), "after", ORIGIN, null);

        assertThat(decode(switched, before).payload()).isEqualTo("before");
        assertThat(after.payload()).asString(UTF_8).isEqualTo("after");
        assertThatThrownBy(() -> decode(codec, after).payload())
                .hasMessageContaining("an engine that this application lacks");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "{\"scs-outbox-record\":\"hunter2\"}",
                "[\"hunter2\"]",
                "{hunter2",
                "{\"a\":\"hunter2\"} x",
                "{\"a\":\"hunter2\",\"scs-outbox-types\":{\"a\":\"long\"}}",
                "{\"scs-outbox-types\":\"hunter2\"}"
            })
    void damagedHeadersAreRefusedWithoutBeingQuoted(String headers) {
        assertThatThrownBy(() -> codec.decode("d", headers, new byte[0]))
                .isInstanceOf(CodecException.class)
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
    }
}
