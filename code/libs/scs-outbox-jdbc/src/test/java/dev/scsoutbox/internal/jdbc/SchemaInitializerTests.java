package dev.scsoutbox.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.springframework.boot.sql.init.DatabaseInitializationMode;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class SchemaInitializerTests {

    private final Database database =
            new Database(new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1"));

    @Test
    void upgradesATableThatAnotherInstanceHidAtTheFirstLook() throws Exception {
        FutureTask<Void> upgrade = new FutureTask<>(
                () -> new SchemaInitializer(database, DatabaseInitializationMode.ALWAYS)
                        .apply(
                                List.of("dev/scsoutbox/jdbc/upgrade"),
                                SqlOutbox.DEFAULT_TABLE,
                                TableName.of("scs-outbox.jdbc", null, SqlOutbox.DEFAULT_TABLE)),
                null);

        database.dialect().exclusively(database.jdbc(), () -> {
            Thread instance = new Thread(upgrade);
            instance.start();
            await().until(() -> upgrade.isDone() || waitsForTheLock(instance));
            database.jdbc()
                    .execute(
                            "CREATE TABLE SCS_OUTBOX (ID varchar(36), CAPTURED_AT timestamp, DESTINATION varchar(256))");
        });
        upgrade.get();

        assertThat(database.jdbc().queryForList("SELECT SEQ, PARKED FROM SCS_OUTBOX"))
                .isEmpty();
    }

    private static boolean waitsForTheLock(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0 && stack[0].getMethodName().equals("exclusively");
    }
}
