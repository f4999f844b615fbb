package dev.scsoutbox.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The encoding of the stored record's fields. A number is written seven bits to a byte, lowest bits first. A byte array
 * is written after its length plus one, and a zero there stands for null.
 */
public final class Fields {

    private Fields() {}

    /** Writes fields. */
    public static final class Out {

        private final ByteArrayOutputStream buffer = new ByteArrayOutputStream(256);

        public Out number(long number) {
            long left = number;
            for (; left >>> 7 != 0; left >>>= 7) {
                buffer.write((int) (left | 0x80));
            }
            buffer.write((int) left);
            return this;
        }

        Out bytes(byte @Nullable [] bytes) {
            number(bytes == null ? 0 : bytes.length + 1L);
            if (bytes != null) {
                buffer.writeBytes(bytes);
            }
            return this;
        }

        public Out text(@Nullable String text) {
            return bytes(text != null ? text.getBytes(UTF_8) : null);
        }

        <T> Out list(Collection<T> items, Consumer<T> writer) {
            number(items.size());
            items.forEach(writer);
            return this;
        }

        public byte[] toByteArray() {
            return buffer.toByteArray();
        }
    }

    /**
     * Reads fields. A length is checked against the remaining bytes first, so a corrupt one can't cause a huge
     * allocation.
     */
    public record In(ByteBuffer buffer) {

        public long number() {
            long number = 0;
            for (int shift = 0; ; shift += 7) {
                byte next = buffer.get();
                number |= (next & 0x7fL) << shift;
                if (next >= 0) {
                    return number;
                }
            }
        }

        byte @Nullable [] bytes() {
            long length = number() - 1;
            if (length < 0) {
                return null;
            }
            byte[] bytes = new byte[within(length)];
            buffer.get(bytes);
            return bytes;
        }

        @Nullable
        String optionalText() {
            byte[] bytes = bytes();
            return bytes != null ? new String(bytes, UTF_8) : null;
        }

        public String text() {
            return requireNonNull(optionalText());
        }

        <T> List<T> list(Supplier<T> reader) {
            int count = within(number());
            List<T> items = new ArrayList<>(count);
            while (items.size() < count) {
                items.add(reader.get());
            }
            return items;
        }

        private int within(long count) {
            if (count < 0 || count > buffer.remaining()) {
                throw new BufferUnderflowException();
            }
            return (int) count;
        }
    }
}
