package dev.scsoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.RecordWriter;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Writes the column {@code KAFKA_RECORD}, whose format docs/storage.md gives and {@code OutboxRouter} reads. */
record CdcRecordWriter(RecordFactory records, RecordCheck check) implements RecordWriter {

    private static final int VERSION = 1;
    private static final int ABSENT = -1;
    private static final int IN_PAYLOAD = -2;

    @Override
    public byte[] write(OutboxMessage message, Map<String, String> traceHeaders) {
        ProducerRecord<Object, Object> unserialized =
                records.create(message, message.getId(), message.getDestination(), (topic, key) -> null);
        RecordFactory.trace(unserialized.headers(), traceHeaders);
        ProducerRecord<byte[], byte[]> record = check.check(unserialized);

        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            write(out, record.topic().getBytes(UTF_8));
            out.writeInt(requireNonNullElse(record.partition(), ABSENT));
            out.writeLong(requireNonNullElse(record.timestamp(), (long) ABSENT));
            write(out, record.key());
            if (message.getPayload() instanceof byte[] payload && Arrays.equals(payload, record.value())) {
                out.writeInt(IN_PAYLOAD);
            } else {
                write(out, record.value());
            }
            Header[] headers = record.headers().toArray();
            out.writeInt(headers.length);
            for (Header header : headers) {
                write(out, header.key().getBytes(UTF_8));
                write(out, header.value());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void write(DataOutputStream out, byte @Nullable [] field) throws IOException {
        out.writeInt(field != null ? field.length : ABSENT);
        if (field != null) {
            out.write(field);
        }
    }
}
