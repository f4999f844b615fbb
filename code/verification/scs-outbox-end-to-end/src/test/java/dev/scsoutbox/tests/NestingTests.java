package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.tests.TransactionTests.Manager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.kafka.mock.MockProducerFactory;
import org.springframework.kafka.transaction.KafkaTransactionManager;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Draws random nestings of transactions, savepoints and callbacks, and compares the broker with a model of what committed. */
class NestingTests extends EndToEnd {
    private final List<String> committed = new ArrayList<>();
    private final AtomicInteger numbers = new AtomicInteger();
    private String kind;
    private App app;
    private PlatformTransactionManager notABean;
    private KafkaTransactionManager<byte[], byte[]> kafka;
    private Random random;

    @Override
    Store newStore() {
        return Store.on(kind.equals("MONGODB") ? kind : "postgresql");
    }

    @ParameterizedTest
    @ValueSource(strings = {"JDBC", "JDBC_WITHOUT_AUTO_COMMIT", "JPA", "JPA_WITHOUT_AUTO_COMMIT", "JTA", "MONGODB"})
    void theBrokerGetsWhatCommitted(String manager) {
        kind = manager;
        app = (kind.equals("MONGODB") ? app() : Manager.valueOf(kind).configure(app()))
                .source(TransactionTests.Listeners.class)
                .start();
        notABean = switch (kind.split("_", 2)[0]) {
            case "JDBC" -> new JdbcTransactionManager(app.bean(DataSource.class));
            case "JPA" -> new JpaTransactionManager(app.bean(EntityManagerFactory.class));
            case "JTA" ->
                new JtaTransactionManager(app.bean(JtaTransactionManager.class).getTransactionManager());
            default -> new MongoTransactionManager(app.bean(MongoDatabaseFactory.class));
        };
        MockProducer<byte[], byte[]> producer =
                new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer()) {
                    @Override
                    public void close(Duration timeout) {}
                };
        producer.initTransactions();
        kafka = new KafkaTransactionManager<>(new MockProducerFactory<>((transactional, id) -> producer, "id"));

        for (int seed = 0; seed < (ALL ? 2000 : 100); seed++) {
            // Random's first values are alike for neighbouring seeds.
            random = new Random(new SplittableRandom(seed).nextLong());
            transaction(0);
        }

        // Messages that were inserted early may overtake those of a transaction inside theirs, so only each
        // transaction's own order is compared.
        assertThat(committed).hasSizeGreaterThan(200);
        List<String> published = drained(topic);
        assertThat(published.stream().filter(Predicate.not(Set.copyOf(committed)::contains)))
                .as("rolled back")
                .isEmpty();
        assertThat(committed.stream().filter(Predicate.not(Set.copyOf(published)::contains)))
                .as("lost")
                .isEmpty();
        Map<String, List<String>> arrived = byTransaction(published);
        byTransaction(committed)
                .forEach((transaction, values) ->
                        assertThat(arrived.get(transaction)).isEqualTo(values));
    }

    private static Map<String, List<String>> byTransaction(List<String> values) {
        return values.stream()
                .collect(Collectors.groupingBy(value -> value.split(":", 2)[0], TreeMap::new, Collectors.toList()));
    }

    private void transaction(int depth) {
        boolean bean = random.nextInt(4) > 0;
        TransactionTemplate template = bean ? app.transactions() : new TransactionTemplate(notABean);
        template.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        Sends sends = new Sends((bean ? "bean " : "other ") + numbers.incrementAndGet(), new ArrayList<>());
        boolean commits = random.nextInt(4) > 0;
        template.executeWithoutResult(status -> {
            steps(sends, depth, bean);
            callbacks(sends, bean);
            if (!commits) {
                status.setRollbackOnly();
            }
        });
        if (commits) {
            committed.addAll(sends.values());
        }
    }

    private void steps(Sends sends, int depth, boolean bean) {
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            int step = depth < 3 ? random.nextInt(9) : 0;
            boolean keeps = random.nextBoolean();
            int before = sends.values().size();
            if (step == 1) {
                transaction(depth + 1);
            } else if (step == 2 && kind.startsWith("JDBC")) {
                TransactionTemplate nested = app.transactions();
                nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
                nested.executeWithoutResult(status -> {
                    steps(sends, depth + 1, bean);
                    if (!keeps) {
                        status.setRollbackOnly();
                        sends.backTo(before);
                    }
                });
            } else if (step == 3 && kind.matches("J(DBC|PA).*")) {
                app.bean(JdbcTemplate.class).execute((ConnectionCallback<Boolean>) connection -> {
                    Savepoint savepoint = connection.setSavepoint();
                    steps(sends, depth + 1, bean);
                    if (!keeps) {
                        connection.rollback(savepoint);
                        sends.backTo(before);
                    }
                    return keeps;
                });
            } else if (step == 4) {
                app.inTransaction(() -> steps(sends, depth + 1, bean));
            } else if (step == 5 && (bean || !kind.equals("JTA"))) {
                new TransactionTemplate(kafka).executeWithoutResult(status -> send(sends, 0));
            } else {
                // Five large ones fill a batch, which is then inserted early.
                for (int count = step == 6 && random.nextInt(8) == 0 ? 5 : 0; count > 0; count--) {
                    send(sends, 900_000);
                }
                send(sends, 0);
            }
        }
    }

    private void callbacks(Sends sends, boolean bean) {
        if (random.nextInt(3) == 0) {
            app.context()
                    .publishEvent(new TransactionTests.Event(TransactionPhase.BEFORE_COMMIT, () -> send(sends, 0)));
        }
        if (random.nextInt(3) == 0 && kind.startsWith("JPA")) {
            TransactionTests.Parcel parcel = new TransactionTests.Parcel(() -> send(sends, 0));
            parcel.id = numbers.incrementAndGet();
            EntityManagerFactoryUtils.getTransactionalEntityManager(app.bean(EntityManagerFactory.class))
                    .persist(parcel);
        }
        Runnable alone = () -> send(new Sends("alone " + numbers.incrementAndGet(), committed), 0);
        if (random.nextInt(3) == 0 && (bean || !kind.equals("JTA"))) {
            TransactionTests.afterCommit(alone);
        }
        if (random.nextInt(3) == 0) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    alone.run();
                }
            });
        }
    }

    /** It notes the message first, so that a send whose exception Spring swallows is missed. */
    private void send(Sends sends, int padding) {
        String value = sends.name() + ":" + numbers.incrementAndGet();
        sends.values().add(value);
        app.send("out", value + " ".repeat(padding));
    }

    private record Sends(String name, List<String> values) {
        void backTo(int size) {
            values.subList(size, values.size()).clear();
        }
    }
}
