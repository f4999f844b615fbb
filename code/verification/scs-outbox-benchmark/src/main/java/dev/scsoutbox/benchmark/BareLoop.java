package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.fixtures.Store;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The least that a polling outbox can do: select, send, flush and delete, with no lock and no typed headers. Its cursor
 * and range delete would lose a late commit, so it is a ceiling and not a product.
 */
record BareLoop(Supplier<Store> databases) implements Contender {

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        Store store = databases.get();
        BareTable table = BareTable.in(store);
        workload.batches()
                .forEach(numbers -> table.add(numbers.stream()
                        .map(number -> new BareTable.Entry(
                                number,
                                workload.key(number),
                                workload.encoded(number),
                                workload.headers(number).entrySet().stream()
                                        .map(header -> header.getKey() + "\n" + header.getValue())
                                        .collect(Collectors.joining("\n"))))
                        .toList()));
        table.analyze();
        store.checkpoint();
        return new Drain() {
            @Override
            public void start() {
                drain(table, (Topics) sink, Math.max(1, Math.min(1000, 8_000_000 / workload.bytes())));
            }

            @Override
            public void close() {
                table.close();
                store.close();
            }
        };
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The consumer's count would show a failure.
    private static void drain(BareTable table, Topics topics, int page) {
        Map<String, Object> config =
                Map.of("bootstrap.servers", topics.brokers(), "acks", "all", "batch.size", 256 * 1024, "linger.ms", 50);
        try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            List<BareTable.Entry> rows = table.read(-1, page);
            while (!rows.isEmpty()) {
                for (BareTable.Entry row : rows) {
                    ProducerRecord<byte[], byte[]> record =
                            new ProducerRecord<>(topics.destination(0), row.key(), row.value());
                    for (StringTokenizer lines = new StringTokenizer(row.headers()); lines.hasMoreTokens(); ) {
                        record.headers()
                                .add(lines.nextToken(), lines.nextToken().getBytes(UTF_8));
                    }
                    producer.send(record);
                }
                producer.flush();
                long last = rows.get(rows.size() - 1).id();
                table.delete(rows.get(0).id(), last);
                rows = table.read(last, page);
            }
        }
    }
}
