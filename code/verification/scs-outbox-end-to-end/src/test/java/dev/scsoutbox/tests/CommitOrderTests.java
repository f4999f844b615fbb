package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.AppProcess;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.servers.Technology;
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
import java.util.stream.Stream;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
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

    private App jpa(String manager) {
        App app = appUnder(manager)
                .using(Technology.JPA)
                .with("spring.jpa.hibernate.ddl-auto=update")
                .start();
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

    static Stream<String> managers() {
        return Stream.of("JPA", "JTA", "JPA_WITHOUT_AUTO_COMMIT").limit(ALL ? 3 : 2);
    }

    @ParameterizedTest
    @MethodSource("managers")
    void theLastEventMatchesTheRow(String manager) {
        App app = jpa(manager);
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
        App app = jpa("JPA");
        app.inTransaction(() -> {
            entities(app).unwrap(Session.class).setHibernateFlushMode(FlushMode.MANUAL);
            set(app, "DRAFT");
        });

        assertThat(drained(topic)).containsExactly("DRAFT");
        assertThat(stored()).isEqualTo("NEW");
    }

    /** Sends so many numbers in one transaction, padded to 200 MB in all. */
    static class Flood {
        @Bean
        App.Listener flooder(ConfigurableApplicationContext context) {
            App app = new App(context);
            return line -> {
                int count = Integer.parseInt(line);
                app.inTransaction(() -> IntStream.range(0, count)
                        .forEach(number -> app.send("out", number + " ".repeat(200_000_000 / count))));
            };
        }
    }

    @Test
    void aTransactionMaySendMoreThanTheHeapHolds() {
        int count = ALL ? 200_000 : 5000;
        AppProcess small = closing(
                        app().captureOnly().source(Flood.class).fork("-Xmx96m", "-XX:+ExitOnOutOfMemoryError"))
                .awaitStart();

        small.tell(String.valueOf(count));

        await().failFast(small::requireAlive).until(() -> store().pending() > 0);
        app().start();
        assertThat(drained(topic)).isEqualTo(numbers(count));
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
