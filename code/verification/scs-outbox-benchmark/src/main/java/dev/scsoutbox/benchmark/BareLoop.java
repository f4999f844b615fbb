package dev.scsoutbox.benchmark;

import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The least that a polling outbox can do: select, send, flush and delete, on three columns, with no headers and no
 * lock. Its cursor and range delete would lose a late commit, so it is a ceiling and not a product.
 */
record BareLoop(SqlServer server, String brokers) implements Contender {

    private static final int PAGE = 1000;

    @Override
    public String name() {
        return "bare loop";
    }

    @Override
    public Drain prepare(Workload workload, String topic) {
        SqlDatabase database = server.newDatabase();
        SingleConnectionDataSource connection =
                new SingleConnectionDataSource(database.url(), database.username(), "", true);
        JdbcTemplate jdbc = new JdbcTemplate(connection);
        jdbc.execute("CREATE TABLE bare (id bigint PRIMARY KEY, k %1$s, v %1$s)"
                .formatted(server == SqlServer.POSTGRESQL ? "bytea" : "longblob"));
        new TransactionTemplate(new DataSourceTransactionManager(connection))
                .executeWithoutResult(status -> jdbc.batchUpdate(
                        "INSERT INTO bare VALUES (?, ?, ?)",
                        IntStream.range(0, workload.messages()).boxed().toList(),
                        PAGE,
                        (statement, number) -> {
                            statement.setLong(1, number);
                            statement.setBytes(2, workload.key(number));
                            statement.setBytes(3, workload.payload(number));
                        }));
        jdbc.execute(server == SqlServer.POSTGRESQL ? "ANALYZE bare" : "ANALYZE TABLE bare");
        return new Drain() {
            @Override
            public void run() {
                drain(jdbc, topic);
            }

            @Override
            public void close() {
                jdbc.execute("DROP TABLE bare");
                connection.destroy();
            }
        };
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The consumer's count would show a failure.
    private void drain(JdbcTemplate jdbc, String topic) {
        Map<String, Object> config =
                Map.of("bootstrap.servers", brokers, "acks", "all", "batch.size", 256 * 1024, "linger.ms", 50);
        try (var producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            long last = -1;
            while (true) {
                List<Long> sent = jdbc.query(
                        "SELECT id, k, v FROM bare WHERE id > ? ORDER BY id LIMIT " + PAGE,
                        (row, number) -> {
                            producer.send(new ProducerRecord<>(topic, row.getBytes(2), row.getBytes(3)));
                            return row.getLong(1);
                        },
                        last);
                if (sent.isEmpty()) {
                    return;
                }
                producer.flush();
                last = sent.get(sent.size() - 1);
                jdbc.update("DELETE FROM bare WHERE id BETWEEN ? AND ?", sent.get(0), last);
            }
        }
    }
}
