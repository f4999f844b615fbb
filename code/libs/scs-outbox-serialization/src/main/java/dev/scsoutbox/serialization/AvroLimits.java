package dev.scsoutbox.serialization;

import dev.scsoutbox.internal.serialization.CodecException;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Walks a stored Avro value without building it, and refuses one that is deeper or larger than its bytes justify. */
final class AvroLimits {

    private static final int MAX_DEPTH = 100;

    private final BinaryDecoder in;
    private long values;

    /** Passes over the flag and the schema, and throws if the bytes don't hold them. */
    AvroLimits(byte[] bytes) throws IOException {
        this.in = DecoderFactory.get().binaryDecoder(bytes, null);
        // Allow several values for each byte, because nulls and records take no bytes of their own.
        this.values = 8L * bytes.length;
        in.readBoolean();
        in.skipString();
    }

    void check(Schema schema) throws IOException {
        skip(schema, 0);
    }

    private void skip(Schema schema, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new CodecException("it is nested more than " + MAX_DEPTH + " levels deep. Flatten it");
        }
        if (--values < 0) {
            throw new CodecException("it declares more elements than its bytes can hold");
        }
        switch (schema.getType()) {
            case RECORD -> {
                for (Schema.Field field : schema.getFields()) {
                    skip(field.schema(), depth + 1);
                }
            }
            case ARRAY -> {
                for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
                    skip(schema.getElementType(), depth + 1);
                }
            }
            case MAP -> {
                for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
                    in.skipString();
                    skip(schema.getValueType(), depth + 1);
                }
            }
            case UNION -> skip(schema.getTypes().get(in.readIndex()), depth);
            default -> GenericDatumReader.skip(schema, in);
        }
    }
}
