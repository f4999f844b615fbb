package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import io.namastack.outbox.handler.OutboxRecordMetadata;
import io.namastack.outbox.handler.OutboxTypedHandler;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.function.ThrowingSupplier;

/** Namastack's outbox, with a handler that sends to Kafka and waits for the acknowledgement. */
final class Namastack implements Contender {

    /** What it stores, as JSON. */
    public record Event(byte[] payload) {}

    /** Waits at a gate until the backlog is stored. */
    public static final class Handler implements OutboxTypedHandler<Event>, AutoCloseable {

        private final CompletableFuture<Void> gate = new CompletableFuture<>();
        private final KafkaProducer<String, byte[]> producer;
        private final String topic;

        Handler(Topics topics) {
            this.producer = new KafkaProducer<>(
                    Map.of("bootstrap.servers", topics.brokers(), "acks", "all", "linger.ms", 0),
                    new StringSerializer(),
                    new ByteArraySerializer());
            this.topic = topics.destination(0);
        }

        @Override
        public void handle(Event event, OutboxRecordMetadata metadata) {
            gate.join();
            ThrowingSupplier.of(() -> producer.send(new ProducerRecord<>(topic, metadata.getKey(), event.payload()))
                            .get())
                    .get();
        }

        @Override
        public void close() {
            producer.close();
        }
    }

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        Handler handler = new Handler((Topics) sink);
        Application application = new Application(
                SqlStore.on(SqlServer.POSTGRESQL),
                sink,
                List.of(
                        "scs-outbox.enabled=false",
                        "spring.datasource.hikari.maximum-pool-size=20",
                        "namastack.outbox.polling.batch-size=1000",
                        "namastack.outbox.polling.fixed.interval=10ms",
                        "namastack.outbox.instance.rebalance-interval=1s",
                        "namastack.outbox.processing.executor-core-pool-size=16",
                        "namastack.outbox.processing.executor-max-pool-size=16",
                        "namastack.outbox.processing.delete-completed-records=true"),
                builder -> builder.using(Technology.NAMASTACK).bean("handler", Handler.class, handler));
        io.namastack.outbox.Outbox outbox = application.bean(io.namastack.outbox.Outbox.class);
        workload.batches()
                .forEach(numbers -> application
                        .bean(TransactionTemplate.class)
                        .executeWithoutResult(status -> numbers.forEach(number -> outbox.schedule(
                                new Event(workload.payload(number)), new String(workload.key(number), UTF_8)))));
        application.bean(JdbcTemplate.class).execute("ANALYZE");
        return new Drain() {
            @Override
            public void start() {
                handler.gate.complete(null);
            }

            @Override
            public void close() {
                application.close();
            }
        };
    }

    @Override
    public boolean keepsOrder() {
        return false;
    }
}
