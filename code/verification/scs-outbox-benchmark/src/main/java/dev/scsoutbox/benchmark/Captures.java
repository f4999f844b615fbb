package dev.scsoutbox.benchmark;

import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.store.NewMessage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.function.SingletonSupplier;

/** Times a business transaction that inserts an order and stores some messages, with the relay paused. */
final class Captures {
    private static final String INSERT =
            "INSERT INTO SCS_OUTBOX (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD) VALUES (?, 'bench-1-0', CURRENT_TIMESTAMP, 'bench-1-0', ?, ?)";

    private final int writers;
    private final int sends;
    private final Duration distance;
    private final Supplier<Proxy> proxy;
    private final Supplier<Application> applications;

    private Captures(Servers servers, int writers, int sends, Duration distance) {
        this.writers = writers;
        this.sends = sends;
        this.distance = distance;
        Supplier<Store> store = SingletonSupplier.of(() -> SqlStore.on(SqlServer.POSTGRESQL));
        this.proxy = servers.lazily(() -> store.get().newProxy());
        this.applications = servers.lazily(() -> {
            Topics topics = new Topics(servers);
            topics.create(1);
            Application application = new Application(store.get(), topics, List.of(), builder -> {
                if (!distance.isZero()) {
                    store.get().configure(builder, proxy.get()::inFrontOf);
                }
            });
            application.bean(JdbcTemplate.class).execute("CREATE TABLE orders (id bigserial PRIMARY KEY, item text)");
            return application;
        });
    }

    static Row row(Servers servers, int writers, int sends, Duration distance) {
        Captures captures = new Captures(servers, writers, sends, distance);
        Workload workload = Workload.of(0);
        // The hand-written insert copies the row of a real send.
        Supplier<String> headers = SingletonSupplier.of(() -> {
            Application application = captures.applications.get();
            Traffic.onItsOwnThread(() -> application
                            .bean(TransactionTemplate.class)
                            .executeWithoutResult(status -> application.send(workload, 0)))
                    .join();
            return application
                    .bean(JdbcTemplate.class)
                    .queryForObject("SELECT HEADERS FROM SCS_OUTBOX LIMIT 1", String.class);
        });
        return Row.of(
                "a transaction of %d sends, with %d writers, %d ms away".formatted(sends, writers, distance.toMillis()),
                "microseconds",
                captures.entry("hand-written insert", (application, first) -> {
                    List<Object[]> rows = IntStream.range(first, first + sends)
                            .mapToObj(number ->
                                    new Object[] {NewMessage.newId(), headers.get(), workload.payload(number)})
                            .toList();
                    if (sends == 1) {
                        application.bean(JdbcTemplate.class).update(INSERT, rows.get(0));
                    } else {
                        application.bean(JdbcTemplate.class).batchUpdate(INSERT, rows);
                    }
                }),
                captures.entry(
                        "streamBridge.send",
                        (application, first) -> IntStream.range(first, first + sends)
                                .forEach(number -> application.send(workload, number))));
    }

    private Row.Entry entry(String name, ObjIntConsumer<Application> store) {
        int each = (distance.isZero() && sends == 1 ? 8000 : 400) / Math.min(writers, 4);
        return new Row.Entry(name, warmUp -> {
            Application application = applications.get();
            JdbcTemplate jdbc = application.bean(JdbcTemplate.class);
            TransactionTemplate transactions = application.bean(TransactionTemplate.class);
            // Compiling Spring's send takes many calls, which are quicker in one transaction and at no distance.
            proxy.get().delay(Duration.ZERO);
            transactions.executeWithoutResult(status -> IntStream.range(0, warmUp ? 40_000 / sends : 0)
                    .forEach(number -> store.accept(application, number)));
            jdbc.execute("TRUNCATE SCS_OUTBOX, orders");
            proxy.get().delay(distance);
            long start = System.nanoTime();
            IntStream.range(0, writers)
                    .mapToObj(writer -> Traffic.onItsOwnThread(() -> IntStream.range(0, each)
                            .forEach(number -> transactions.executeWithoutResult(status -> {
                                jdbc.update("INSERT INTO orders (item) VALUES (?)", "teapot");
                                store.accept(application, number * sends);
                            }))))
                    .toList()
                    .forEach(CompletableFuture::join);
            return (System.nanoTime() - start) / 1e3 / each;
        });
    }
}
