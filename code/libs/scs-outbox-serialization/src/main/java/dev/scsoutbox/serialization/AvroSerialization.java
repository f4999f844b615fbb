package dev.scsoutbox.serialization;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.internal.serialization.AvroSupport;
import dev.scsoutbox.internal.serialization.CodecException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.io.JsonEncoder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificFixed;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ConcurrentLruCache;

/**
 * Avro's binary encoding, for specific and generic records. Each value is stored with its schema, so it can be read
 * with no registry, and into a later version of its class. It needs Avro on the class path.
 */
public final class AvroSerialization implements SerializationEngine {

    private record Source(boolean specific, String schema) {}

    private record Reader(Schema written, DatumReader<Object> datumReader) {}

    private static final GenericData GENERIC = new GenericData();

    private final @Nullable ClassLoader classLoader = ClassUtils.getDefaultClassLoader();
    private final ConcurrentLruCache<Source, Reader> readers = new ConcurrentLruCache<>(256, this::newReader);

    static {
        // These conversions are only for writing. A generic record is read back with the underlying plain values, which
        // any writer encodes to the same bytes.
        Stream.<Conversion<?>>of(
                        new Conversions.DecimalConversion(),
                        new Conversions.UUIDConversion(),
                        new TimeConversions.DateConversion(),
                        new TimeConversions.TimeMillisConversion(),
                        new TimeConversions.TimeMicrosConversion(),
                        new TimeConversions.TimestampMillisConversion(),
                        new TimeConversions.TimestampMicrosConversion(),
                        new TimeConversions.LocalTimestampMillisConversion(),
                        new TimeConversions.LocalTimestampMicrosConversion())
                .forEach(GENERIC::addLogicalTypeConversion);
    }

    /** Loads classes with the thread's context class loader. */
    public AvroSerialization() {}

    /** Returns a record in Avro's JSON encoding. */
    public static String toJson(Object value) {
        IndexedRecord record = (IndexedRecord) value;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            JsonEncoder out = EncoderFactory.get().jsonEncoder(record.getSchema(), bytes);
            writerFor(record).write(record, out);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(UTF_8);
    }

    @Override
    public boolean supports(Object value) {
        return AvroSupport.isRecord(value.getClass());
    }

    @Override
    public byte[] serialize(Object value) {
        if (!(value instanceof IndexedRecord record)) {
            throw new CodecException(value.getClass().getName() + " is not an Avro record");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        try {
            out.writeBoolean(record instanceof SpecificRecord);
            out.writeString(record.getSchema().toString());
            writerFor(record).write(record, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public Object deserialize(byte[] bytes) {
        try {
            // The first pass allocates nothing, so a corrupt length can't fill the heap.
            AvroLimits limits = new AvroLimits(bytes);
            BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, null);
            Reader reader = readers.get(new Source(in.readBoolean(), in.readString()));
            limits.check(reader.written());
            return reader.datumReader().read(null, in);
        } catch (IOException e) {
            throw CodecException.of("it is cut short, or declares more than its bytes can hold", e);
        }
    }

    private static DatumWriter<Object> writerFor(IndexedRecord record) {
        return record instanceof SpecificRecord
                ? new SpecificDatumWriter<>(record.getSchema(), SpecificData.getForClass(record.getClass()))
                : new GenericDatumWriter<>(record.getSchema(), GENERIC);
    }

    // Avro's fast reader is off, because it instantiates whatever class a schema's java-class property names.
    private Reader newReader(Source source) {
        Schema written = new Schema.Parser(NameValidator.NO_VALIDATION)
                .setValidateDefaults(false)
                .parse(source.schema());
        if (!source.specific()) {
            return new Reader(
                    written, new GenericDatumReader<>(written, written, new GenericData().setFastReaderEnabled(false)));
        }
        Class<?> type = generatedClass(written);
        SpecificData model = new GeneratedClasses();
        model.setFastReaderEnabled(false);
        SpecificData.getForClass(type).getConversions().forEach(model::addLogicalTypeConversion);
        Schema current = ((SpecificRecord) SpecificData.newInstance(type, written)).getSchema();
        return new Reader(written, new SpecificDatumReader<>(written, current, model));
    }

    private Class<?> generatedClass(Schema schema) {
        String name = SpecificData.getClassName(schema);
        if (!ClassUtils.isPresent(name, classLoader)) {
            throw new CodecException("its class is not on the class path");
        }
        Class<?> type = ClassUtils.resolveClassName(name, classLoader);
        if (!SpecificRecord.class.isAssignableFrom(type)
                && !SpecificFixed.class.isAssignableFrom(type)
                && !type.isEnum()) {
            throw new CodecException(type.getName() + " is not a class that Avro generated");
        }
        return type;
    }

    /** Finds classes without Avro's JVM-wide allow list, which an application that only writes has no reason to set. */
    private final class GeneratedClasses extends SpecificData {

        private final Map<String, Class<?>> found = new ConcurrentHashMap<>();

        @Override
        public Class<?> getClass(Schema schema) {
            return switch (schema.getType()) {
                case RECORD, ENUM, FIXED -> found.computeIfAbsent(schema.getFullName(), name -> generatedClass(schema));
                default -> super.getClass(schema);
            };
        }
    }
}
