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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.MimeType;

class MessageCodecTests {

    private static final JavaSerialization JAVA = new JavaSerialization(List.of());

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

        MessageCodec.Encoded encoded = codec.encode(headers, new byte[0], "second");
        MessageCodec.Envelope envelope = codec.decodeHeaders(encoded.headers());

        assertThat(encoded.headers()).matches("\\p{ASCII}*");
        assertThat(envelope.values()).containsExactlyInAnyOrderEntriesOf(headers);
        assertThat(envelope.binder()).isEqualTo("second");
    }

    @Test
    void theStoredFormatIsTheOriginalsWithTypes() {
        MessageCodec.Encoded encoded =
                codec.encode(new TreeMap<>(Map.of("contentType", "application/json", "n", 7L)), new byte[] {1}, null);

        assertThat(encoded.headers()).isEqualTo("""
                {"contentType":"application/json","n":"7","scs-outbox-types":{"n":"long"},"scs-outbox-serialization-engine":"none"}""");
        assertThat(encoded.payload()).containsExactly(1);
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
        MessageCodec.Encoded before = codec.encode(Map.of(), "before", null);
        MessageCodec.Encoded after = switched.encode(Map.of(), "after", null);

        assertThat(switched.decodePayload(switched.decodeHeaders(before.headers()), before.payload()))
                .isEqualTo("before");
        assertThat(after.payload()).asString(UTF_8).isEqualTo("after");
        assertThatThrownBy(() -> codec.decodePayload(codec.decodeHeaders(after.headers()), after.payload()))
                .hasMessageContaining("an engine that this application lacks");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[\"hunter2\"]",
                "{hunter2",
                "{\"a\":\"hunter2\"} x",
                "{\"a\":\"hunter2\",\"scs-outbox-types\":{\"a\":\"long\"}}",
                "{\"scs-outbox-types\":\"hunter2\"}"
            })
    void damagedHeadersAreRefusedWithoutBeingQuoted(String headers) {
        assertThatThrownBy(() -> codec.decodeHeaders(headers))
                .isInstanceOf(CodecException.class)
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
    }
}
