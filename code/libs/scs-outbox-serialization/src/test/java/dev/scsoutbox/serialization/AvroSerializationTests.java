package dev.scsoutbox.serialization;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.scsoutbox.internal.serialization.CodecException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroSerializationTests {

    private final SerializationEngine engine = new AvroSerialization();

    @Test
    void readsAGenericRecordWithItsSchemaAndPlainValues() {
        Schema schema = SchemaBuilder.record("a.R")
                .fields()
                .name("at")
                .type(LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG)))
                .noDefault()
                .endRecord();
        GenericRecord read = (GenericRecord) engine.deserialize(engine.serialize(new GenericRecordBuilder(schema)
                .set("at", Instant.ofEpochMilli(5))
                .build()));
        assertThat(read.getSchema()).isEqualTo(schema);
        assertThat(read.get("at")).isEqualTo(5L);
    }

    @Test
    void instantiatesNoClassThatASchemaNames() throws IOException {
        String stringable = "{\"type\":\"string\",\"java-class\":\"java.math.BigDecimal\"}";
        assertThat(((GenericRecord) engine.deserialize(stored(false, stringable, 0))).get(0))
                .isInstanceOf(Utf8.class);
        byte[] thread = stored(true, "\"int\"", 0);
        assertThatThrownBy(() -> engine.deserialize(thread))
                .hasMessageContaining("java.lang.Thread is not a class that Avro generated");
    }

    /** The module's tests run in a heap of 64 MB. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"string\"",
                "\"bytes\"",
                "{\"type\":\"array\",\"items\":\"null\"}",
                "{\"type\":\"array\",\"items\":\"long\"}",
                "{\"type\":\"map\",\"values\":\"int\"}",
                "{\"type\":\"fixed\",\"name\":\"F\",\"size\":2000000000}",
                "\"Thread\""
            })
    void refusesWhatIsLargerOrDeeperThanItsBytes(String type) throws IOException {
        byte[] bytes = stored(false, type, 2_000_000_000);
        assertThatThrownBy(() -> engine.deserialize(bytes))
                .isInstanceOf(CodecException.class)
                .hasMessageMatching(".*(its bytes can hold|levels deep).*");
    }

    private static byte[] stored(boolean specific, String fieldType, int number) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        out.writeBoolean(specific);
        out.writeString("{\"type\":\"record\",\"name\":\"java.lang.Thread\",\"fields\":[{\"name\":\"f\",\"type\":"
                + fieldType + "}]}");
        out.writeInt(number);
        return bytes.toByteArray();
    }
}
