package dev.scsoutbox.benchmark;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.serialization.Serializer;

/** Wraps a payload in an Avro record, and writes that as a registry's serializer does once it knows the schema. */
public final class AvroPayloads implements Serializer<GenericRecord> {

    private static final Schema SCHEMA = SchemaBuilder.record("com.example.Order")
            .fields()
            .requiredLong("number")
            .requiredString("customer")
            .requiredDouble("total")
            .optionalString("note")
            .requiredBytes("details")
            .endRecord();
    private static final DatumWriter<GenericRecord> WRITER = new GenericDatumWriter<>(SCHEMA);

    static GenericRecord wrap(int number, byte[] payload) {
        return new GenericRecordBuilder(SCHEMA)
                .set("number", (long) number)
                .set("customer", "customer-" + number)
                .set("total", number / 100.0)
                .set("details", ByteBuffer.wrap(payload))
                .build();
    }

    @Override
    public byte[] serialize(String topic, GenericRecord record) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
        try {
            WRITER.write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
