package dev.scsoutbox.tests;

import static dev.scsoutbox.tests.TransactionTests.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.fixtures.Store.OriginalRow;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.servers.MongoServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.Stretch;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.data.mongodb.SessionSynchronization;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.function.ThrowingSupplier;

class MongoTests {

    @Nested
    class Contract extends AppStoreContract {

        @Override
        void configure(App.Builder builder) {
            MongoStore.create().configure(builder);
        }
    }

    @Nested
    class Delivery extends DeliverySuite {

        @Override
        MongoStore newStore() {
            return MongoStore.create();
        }

        private MongoStore mongo() {
            return (MongoStore) store();
        }

        @Test
        void refusesASendThatNoTransactionWouldCommit() {
            App app = app().start();
            assertRefused(app, "There is no transaction", Runnable::run);
            TransactionTemplate readOnly = app.transactions();
            readOnly.setReadOnly(true);
            assertRefused(app, "read-only", send -> readOnly.executeWithoutResult(status -> send.run()));

            var foreign = new MongoTransactionManager(
                    new SimpleMongoClientDatabaseFactory(MongoServer.shared().client(), "other"));
            assertRefused(
                    app,
                    "another DataSource or MongoDatabaseFactory",
                    send -> new TransactionTemplate(foreign).executeWithoutResult(status -> send.run()));

            app.bean(MongoTemplate.class).setSessionSynchronization(SessionSynchronization.NEVER);
            app.begin(() -> app.send("out", "rolled back")).close();
            app.commit("out", "only this");
            assertThat(drained(topic)).containsExactly("only this");
        }

        @Test
        void thirtyTwoWritersOnAMissingCollectionNeverConflict() {
            assertThat(mongo().database().listCollectionNames()).isEmpty();
            App app = app().start();
            CyclicBarrier together = new CyclicBarrier(32);
            IntStream.range(0, 32)
                    .mapToObj(writer -> CompletableFuture.runAsync(
                            () -> numbers(5)
                                    .forEach(number -> app.inTransaction(() -> {
                                        app.send("out", writer + ":" + number);
                                        // All the transactions are open at once, with a message in each.
                                        ThrowingSupplier.of(() -> together.await(1, TimeUnit.MINUTES))
                                                .get();
                                    })),
                            task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(drained(topic).stream()
                            .map(value -> value.split(":"))
                            .collect(Collectors.groupingBy(
                                    parts -> parts[0], Collectors.mapping(parts -> parts[1], Collectors.toList()))))
                    .hasSize(32)
                    .allSatisfy((writer, values) -> assertThat(values).isEqualTo(numbers(5)));
        }

        @Test
        void oneListingTakesOverWhatTheOriginalHasJustInserted() {
            App app = app().captureOnly().start();
            store().insertAsOriginal(OriginalRow.of(topic, topic, Instant.now(), "0"));

            assertThat(app.repository()
                            .list(List.of(Stretch.first(topic, Selection.NOT_HELD, 10)))
                            .positions(0))
                    .hasSize(1);
        }

        @Test
        void aScanThatYieldsDoesNotSeeHalfOfACommit() {
            App app = app().captureOnly().start();
            OutboxMessageRepository repository = app.repository();
            MongoDatabase admin = MongoServer.shared().client().getDatabase("admin");
            OpenTransaction slow = closing(app.begin(() -> app.send("out", "first")));
            app.commitAll("out", numbers(50));

            // The scan stops at its first yield, which is past the slow transaction's position.
            Document yielded = new Document("configureFailPoint", "setYieldAllLocksHang")
                    .append(
                            "data",
                            new Document(
                                    "namespace", mongo().outbox().getNamespace().getFullName()));
            Object usual = admin.runCommand(
                            new Document("setParameter", 1).append("internalQueryExecYieldIterations", 20))
                    .get("was");
            closing(() -> admin.runCommand(
                    new Document("setParameter", 1).append("internalQueryExecYieldIterations", usual)));
            closing(() -> admin.runCommand(new Document(yielded).append("mode", "off")));
            Number entered = (Number) admin.runCommand(new Document(yielded).append("mode", "alwaysOn"))
                    .get("count");
            CompletableFuture<Listing> listing = CompletableFuture.supplyAsync(
                    () -> repository.list(List.of(Stretch.first(topic, Selection.NOT_HELD, 100))));
            admin.runCommand(new Document("waitForFailPoint", "setYieldAllLocksHang")
                    .append("timesEntered", entered.intValue() + 1)
                    .append("maxTimeMS", 20_000));
            slow.commit();
            app.commit("out", "after it");
            admin.runCommand(new Document(yielded).append("mode", "off"));

            assertThat(listing.join().positions(0)).hasSize(50);
        }

        @Test
        void theOriginalsDocumentsOfOneMillisecondKeepTheirOrder() {
            Instant ahead = Instant.now().plusSeconds(3600);
            numbers(300).forEach(number -> store().insertAsOriginal(Store.OriginalRow.of("out", topic, ahead, number)));
            app().captureOnly().start().commit("out", "300");
            app().start();
            assertThat(drained(topic)).isEqualTo(numbers(301));
        }

        @Test
        void theStatusOfManyDestinationsTakesFewCommands() {
            App app = app().captureOnly().start();
            app.commit("out", "0", "1");
            Document copy = mongo().outbox().find().first();
            mongo().outbox()
                    .insertMany(numbers(250).stream()
                            .map(number ->
                                    new Document(copy).append("_id", number).append("destination", "$other-" + number))
                            .toList());
            mongo().database().runCommand(new Document("profile", 2));

            assertThat(app.bean(OutboxOperations.class).status().destinations())
                    .hasSize(251)
                    .allSatisfy(each ->
                            assertThat(each.pending()).isEqualTo(each.name().equals(topic) ? 2 : 1))
                    .allSatisfy(each -> assertThat(each.oldestAgeSeconds()).isBetween(0.001, 300.0));
            mongo().database().runCommand(new Document("profile", 0));
            assertThat(mongo().database().getCollection("system.profile").countDocuments())
                    .isBetween(1L, 50L);
        }

        @Test
        void aDocumentWithoutItsPayloadIsHeld() {
            app().captureOnly().start().commit("out", "0");
            mongo().outbox().updateMany(Filters.empty(), Updates.unset("payload"));
            app().start();
            await().until(() -> store().holds() == 1);
            store().setPayload(store().ids().get(0), "mended".getBytes(UTF_8));
            assertThat(drained(topic)).containsExactly("mended");
        }

        @Test
        void usesTheNamedTemplateWithoutDisplacingBootsOwn() {
            App.Builder builder =
                    app().source(RelayTemplate.class).with("scs-outbox.mongodb.collection-name= SCS_OUTBOX ");
            App app = builder.with("relay.uri=" + mongo().uri()).start();
            app.commit("out", "0");
            assertThat(drained(topic)).containsExactly("0");
            assertThat(app.bean(MongoTemplate.class))
                    .isNotSameAs(app.context().getBean("outboxPublishingMongoTemplate"));
            assertThat(app.bean(RelayTemplate.class).commands)
                    .contains("delete", "findAndModify")
                    .doesNotContain("insert");

            assertThat(builder.with("relay.uri=" + MongoStore.create().uri()).failure())
                    .contains("outboxPublishingMongoTemplate", "same writable database");
        }

        @Test
        void saysWhatTheSetUpLacks() {
            assertThat(app().with("scs-outbox.mongodb.collection-name=a$b").failure())
                    .contains("scs-outbox.mongodb.collection-name", "no $");
            App.Builder withoutManager = new App.Builder(this::closing)
                    .using(Technology.MONGODB)
                    .with("spring.mongodb.uri=" + mongo().uri());
            assertThat(withoutManager.failure())
                    .contains("no MongoTransactionManager", "new MongoTransactionManager(factory)");
            MongoServer standalone = closing(new MongoServer(false).start());
            assertThat(app().with("spring.mongodb.uri=" + standalone.uri("test"))
                            .failure())
                    .contains("standalone", "--replSet");
            assertThat(new App.Builder(this::closing).failure())
                    .contains("has no store", "spring-boot-starter-data-mongodb");
        }
    }

    static class RelayTemplate {

        final Set<String> commands = ConcurrentHashMap.newKeySet();

        @Bean
        MongoClient outboxPublishingMongoClient(Environment environment) {
            CommandListener listener = new CommandListener() {
                @Override
                public void commandStarted(CommandStartedEvent event) {
                    commands.add(event.getCommandName());
                }
            };
            return MongoClients.create(MongoClientSettings.builder()
                    .applyConnectionString(new ConnectionString(environment.getProperty("relay.uri")))
                    .addCommandListener(listener)
                    .build());
        }

        @Bean
        MongoTemplate outboxPublishingMongoTemplate(
                @Qualifier("outboxPublishingMongoClient") MongoClient client, Environment environment) {
            return new MongoTemplate(client, new ConnectionString(environment.getProperty("relay.uri")).getDatabase());
        }
    }
}
