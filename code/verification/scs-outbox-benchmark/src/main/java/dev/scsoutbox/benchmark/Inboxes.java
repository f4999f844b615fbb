package dev.scsoutbox.benchmark;

import dev.scsoutbox.inbox.Inbox;
import dev.scsoutbox.store.NewMessage;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Times a consumer's transaction, with its id stored by the inbox or by hand, beside a million older ids. */
final class Inboxes {

    private static final int TRANSACTIONS = 6000;

    private Inboxes() {}

    static Row row(Servers servers, int stored) {
        Supplier<Application> applications = servers.lazily(() -> {
            Application application = Application.idle(servers, List.of("scs-outbox.inbox.enabled=true"));
            JdbcTemplate jdbc = application.bean(JdbcTemplate.class);
            jdbc.execute("CREATE TABLE stock (id bigserial PRIMARY KEY, item text)");
            jdbc.update(
                    "INSERT INTO SCS_INBOX SELECT 'stock', '', lpad(n::text, 36, '0'), now() FROM generate_series(1, ?) n",
                    stored);
            return application;
        });
        return Row.of(
                "consuming, with a million ids stored",
                "transactions a second",
                entry(
                        "hand-written insert",
                        applications,
                        (application, id) -> application
                                .bean(TransactionTemplate.class)
                                .executeWithoutResult(status -> {
                                    application
                                            .bean(JdbcTemplate.class)
                                            .update(
                                                    "INSERT INTO SCS_INBOX VALUES (?, ?, ?, CURRENT_TIMESTAMP)",
                                                    "stock",
                                                    "",
                                                    id);
                                    work(application);
                                })),
                entry(
                        "Inbox.once",
                        applications,
                        (application, id) -> application.bean(Inbox.class).once("stock", id, () -> work(application))));
    }

    private static void work(Application application) {
        application.bean(JdbcTemplate.class).update("INSERT INTO stock (item) VALUES (?)", "teapot");
    }

    private static Row.Entry entry(
            String name, Supplier<Application> applications, BiConsumer<Application, String> consume) {
        return new Row.Entry(name, warmUp -> {
            Application application = applications.get();
            long start = System.nanoTime();
            for (int i = 0; i < TRANSACTIONS; i++) {
                consume.accept(application, NewMessage.newId());
            }
            return TRANSACTIONS * 1e9 / (System.nanoTime() - start);
        });
    }
}
