package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;

/** A backlog of numbered messages, dealt in turn to some keys. A key belongs to one destination. */
record Workload(int messages, int bytes, int keys, int destinations, int headers, boolean avro) {

    static Workload of(int messages) {
        return new Workload(messages, 256, 1000, 1, 0, false);
    }

    Workload withMessages(int count) {
        return new Workload(count, bytes, keys, destinations, headers, avro);
    }

    Workload withBytes(int count) {
        return new Workload(messages, count, keys, destinations, headers, avro);
    }

    Workload withKeys(int count) {
        return new Workload(messages, bytes, count, destinations, headers, avro);
    }

    Workload withDestinations(int count) {
        return new Workload(messages, bytes, keys, count, headers, avro);
    }

    Workload withHeaders(int count) {
        return new Workload(messages, bytes, keys, destinations, count, avro);
    }

    Workload asAvro() {
        return new Workload(messages, bytes, keys, destinations, headers, true);
    }

    byte[] key(int number) {
        return ("key-" + number % keys).getBytes(UTF_8);
    }

    int destination(int number) {
        return number % keys % destinations;
    }

    Map<String, String> headers(int number) {
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < headers; i++) {
            values.put("header-" + i, "value-" + i + "-of-" + number);
        }
        return values;
    }

    /** The number, then bytes that don't compress. */
    byte[] payload(int number) {
        byte[] payload = new byte[bytes];
        new SplittableRandom(number).nextBytes(payload);
        ByteBuffer.wrap(payload).putInt(number);
        return payload;
    }

    /** What the application sends. */
    Object value(int number) {
        return avro ? AvroPayloads.wrap(number, payload(number)) : payload(number);
    }

    /** What the broker gets. */
    byte[] encoded(int number) {
        return value(number) instanceof GenericRecord record
                ? new AvroPayloads().serialize("", record)
                : payload(number);
    }

    /** The numbers, cut into batches of a few megabytes. */
    Stream<List<Integer>> batches() {
        int size = Math.max(1, Math.min(2000, 4_000_000 / bytes));
        return IntStream.iterate(0, start -> start < messages, start -> start + size)
                .mapToObj(start -> IntStream.range(start, Math.min(messages, start + size))
                        .boxed()
                        .toList());
    }
}
