package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.internal.test.OpenTransaction;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.transaction.PlatformTransactionManager;

/** What comes of inserting a transaction's messages at its commit. */
class CommitOrderTests extends EndToEnd {
    @Entity(name = "payment")
    static class Payment {
        @Id
        long id = 1;

        String status = "NEW";
    }

    private App jpa() {
        App app = TransactionTests.Manager.JPA.configure(app()).start();
        app.inTransaction(() -> entities(app).persist(new Payment()));
        return app;
    }

    private static EntityManager entities(App app) {
        return EntityManagerFactoryUtils.getTransactionalEntityManager(app.bean(EntityManagerFactory.class));
    }

    private static void set(App app, String status) {
        entities(app).find(Payment.class, 1).status = status;
        app.send("out", status);
    }

    private String stored() {
        return ((SqlStore) store()).jdbc().queryForObject("SELECT status FROM payment", String.class);
    }

    @Test
    void theLastEventMatchesTheRow() {
        App app = jpa();
        OpenTransaction slow =
                closing(new OpenTransaction(app.bean(PlatformTransactionManager.class), () -> set(app, "PAID")));
        app.inTransaction(() -> set(app, "CANCELLED"));
        slow.commit();
        assertThat(drained(topic)).containsExactly("CANCELLED", "PAID");
        assertThat(stored()).isEqualTo("PAID");

        // Paused, so that the order is that of the positions and not of the moments at which the relay looked.
        app.refresh("scs-outbox.publishing.paused", "true");
        List<String> winners = new ArrayList<>();
        for (String round : numbers(50)) {
            IntStream.range(0, 4)
                    .mapToObj(writer -> new OpenTransaction(
                            app.bean(PlatformTransactionManager.class), () -> set(app, round + ":" + writer)))
                    .toList()
                    .stream()
                    .map(open -> CompletableFuture.runAsync(open::commit, task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            winners.add(stored());
        }
        app.refresh("scs-outbox.publishing.paused", "false");
        List<String> events = drained(topic);
        assertThat(IntStream.range(0, 50).mapToObj(round -> events.get(2 + 4 * round + 3)))
                .isEqualTo(winners);
    }

    @Test
    void aSessionInManualFlushModeIsNotFlushed() {
        App app = jpa();
        app.inTransaction(() -> {
            entities(app).unwrap(Session.class).setHibernateFlushMode(FlushMode.MANUAL);
            set(app, "DRAFT");
        });

        assertThat(drained(topic)).containsExactly("DRAFT");
        assertThat(stored()).isEqualTo("NEW");
    }

    @Test
    void aLargeTransactionKeepsLittleInMemory() {
        App app = app().captureOnly().start();
        app.inTransaction(() -> {
            numbers(2500).forEach(number -> app.send("out", number));
            assertThat(app.bean(JdbcTemplate.class).queryForObject("SELECT count(*) FROM SCS_OUTBOX", Integer.class))
                    .isEqualTo(2000);
        });

        app().start();
        assertThat(drained(topic)).isEqualTo(numbers(2500));
    }

    @Test
    void aCommitWakesTheRelayUnlessTheApplicationHasASchedule() {
        App usual = appWithDefaults().start();
        Instant start = Instant.now();
        for (String number : numbers(20)) {
            usual.commit(topic, number);
            awaitPending(0);
        }
        assertThat(Duration.between(start, Instant.now()))
                .as("less than half of what twenty polls take")
                .isLessThan(Duration.ofSeconds(50));
        usual.close();

        App scheduled = appWithDefaults()
                .with("scs-outbox.publishing.scheduler.cron-expression=0 0 0 29 2 *")
                .start();
        scheduled.commit(topic, "waits");
        await().during(Duration.ofSeconds(1)).until(() -> store().pending() == 1);
    }
}
