package dev.scsoutbox.benchmark;

import dev.scsoutbox.store.NewMessage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.function.SingletonSupplier;

/** Times a business transaction that inserts an order and stores a message, with the relay paused. */
final class Captures {

    private static final int TRANSACTIONS = 8000;

    private Captures() {}

    static Row row(Servers servers, int writers) {
        Workload workload = Workload.of(TRANSACTIONS);
        Supplier<Application> applications = servers.lazily(() -> {
            Application application = Application.idle(servers, List.of());
            application.bean(JdbcTemplate.class).execute("CREATE TABLE orders (id bigserial PRIMARY KEY, item text)");
            return application;
        });
        // The hand-written insert copies the row of a real send.
        Supplier<Map<String, @Nullable Object>> sample = SingletonSupplier.of(() -> {
            Application application = applications.get();
            application.bean(TransactionTemplate.class).executeWithoutResult(status -> application.send(workload, 0));
            return application.bean(JdbcTemplate.class).queryForMap("SELECT * FROM SCS_OUTBOX LIMIT 1");
        });
        return Row.of(
                "a transaction, with " + writers + (writers == 1 ? " writer" : " writers"),
                "microseconds",
                entry(
                        "hand-written insert",
                        applications,
                        writers,
                        (application, number) -> application
                                .bean(JdbcTemplate.class)
                                .update(
                                        "INSERT INTO SCS_OUTBOX (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD) VALUES (?, 'bench-1-0', CURRENT_TIMESTAMP, 'bench-1-0', ?, ?)",
                                        NewMessage.newId(),
                                        sample.get().get("HEADERS"),
                                        workload.payload(number))),
                entry(
                        "streamBridge.send",
                        applications,
                        writers,
                        (application, number) -> application.send(workload, number)));
    }

    private static Row.Entry entry(
            String name, Supplier<Application> applications, int writers, ObjIntConsumer<Application> store) {
        return new Row.Entry(name, warmUp -> {
            Application application = applications.get();
            JdbcTemplate jdbc = application.bean(JdbcTemplate.class);
            TransactionTemplate transactions = application.bean(TransactionTemplate.class);
            // Compiling Spring's send takes many calls, which are quicker in one transaction.
            transactions.executeWithoutResult(status ->
                    IntStream.range(0, warmUp ? 40_000 : 0).forEach(number -> store.accept(application, number)));
            jdbc.execute("TRUNCATE SCS_OUTBOX, orders");
            long start = System.nanoTime();
            IntStream.range(0, writers)
                    .mapToObj(writer ->
                            Traffic.onItsOwnThread(() -> IntStream.range(0, TRANSACTIONS / Math.min(writers, 4))
                                    .forEach(number -> transactions.executeWithoutResult(status -> {
                                        jdbc.update("INSERT INTO orders (item) VALUES (?)", "teapot");
                                        store.accept(application, number);
                                    }))))
                    .toList()
                    .forEach(CompletableFuture::join);
            return (System.nanoTime() - start) / 1e3 * Math.min(writers, 4) / TRANSACTIONS;
        });
    }
}
