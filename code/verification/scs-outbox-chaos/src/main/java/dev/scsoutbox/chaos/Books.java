package dev.scsoutbox.chaos;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.fixtures.Tenants;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.logging.LogFactory;
import org.bson.Document;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.ApplicationContext;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The business transactions. Each takes the next numbers of an account, under that account's lock, sends a message for
 * each, and records that it did. So an account's numbers are in commit order, whichever instances took them.
 */
final class Books {

    static final List<String> TOPICS = List.of("orders", "payments");
    static final String BURST_HEADER = "burst";
    static final int ACCOUNTS = 31;

    /** A transaction that committed, and the numbers that it took. */
    record Transaction(String id, int account, long last, int count) {}

    /** A message's payload. */
    record Entry(String transaction, int account, long number, long sentAt) {}

    private final ApplicationContext context;
    private final TransactionTemplate transactions;
    private final Random random = new Random();

    Books(ApplicationContext context) {
        this.context = context;
        this.transactions = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
    }

    static void create(Store store) {
        List<Integer> accounts = IntStream.range(0, ACCOUNTS).boxed().toList();
        if (store instanceof SqlStore sql) {
            sql.jdbc()
                    .batchUpdate(
                            "CREATE TABLE accounts (id int PRIMARY KEY, last bigint)",
                            "CREATE TABLE transactions (id varchar(36) PRIMARY KEY, account int, last bigint, count int)",
                            "CREATE TABLE effects (effect varchar(64))");
            SqlStore.insert(sql.jdbc(), "accounts", accounts, account -> List.of(account, 0));
        } else {
            MongoDatabase database = ((MongoStore) store).database();
            database.createCollection("transactions");
            database.createCollection("effects");
            database.getCollection("accounts")
                    .insertMany(accounts.stream()
                            .map(account -> new Document("_id", account).append("last", 0L))
                            .toList());
        }
    }

    static List<Transaction> committed(Store store) {
        return store instanceof SqlStore sql
                ? sql.jdbc()
                        .query(
                                "SELECT * FROM transactions",
                                (row, number) ->
                                        new Transaction(row.getString(1), row.getInt(2), row.getLong(3), row.getInt(4)))
                : ((MongoStore) store)
                        .database()
                        .getCollection("transactions")
                        .find()
                        .map(row -> new Transaction(
                                row.getString("_id"),
                                row.getInteger("account"),
                                row.getLong("last"),
                                row.getInteger("count")))
                        .into(new ArrayList<>());
    }

    /** What a consumer has done. */
    static List<String> effects(Store store) {
        return store instanceof SqlStore sql
                ? sql.jdbc().query("SELECT effect FROM effects", (row, number) -> row.getString(1))
                : ((MongoStore) store)
                        .database()
                        .getCollection("effects")
                        .find()
                        .map(row -> row.getString("effect"))
                        .into(new ArrayList<>());
    }

    /** Returns whether it is known to have committed. */
    boolean transact() {
        return attempt(1 + random.nextInt(ACCOUNTS - 1), 1 + random.nextInt(3), random.nextInt(10) > 0);
    }

    boolean burst(int count) {
        return attempt(0, count, true);
    }

    /** A consumer's work, which would show if it were done twice. */
    static Entry apply(ApplicationContext context, Entry entry) {
        String effect = entry.transaction() + "/" + entry.number();
        MongoTemplate mongo = context.getBeanProvider(MongoTemplate.class).getIfAvailable();
        if (mongo != null) {
            mongo.getCollection("effects").insertOne(new Document("effect", effect));
        } else {
            context.getBean(JdbcTemplate.class).update("INSERT INTO effects VALUES (?)", effect);
        }
        return entry;
    }

    private boolean attempt(int account, int count, boolean commit) {
        String id = UUID.randomUUID().toString();
        try {
            Tenants.runAs(
                    account % Spread.TENANTS,
                    () -> transactions.executeWithoutResult(status -> {
                        long last = record(id, account, count);
                        for (long number = last - count + 1; number <= last; number++) {
                            context.getBean(StreamBridge.class)
                                    .send(
                                            TOPICS.get(account % TOPICS.size()),
                                            MessageBuilder.withPayload(
                                                            new Entry(id, account, number, System.currentTimeMillis()))
                                                    .setHeader(KafkaHeaders.KEY, new byte[] {(byte) account})
                                                    .setHeader(BURST_HEADER, account == 0 ? id : null)
                                                    .build());
                        }
                        if (!commit) {
                            status.setRollbackOnly();
                        }
                    }));
            return commit;
        } catch (RuntimeException e) {
            LogFactory.getLog(Books.class).debug("A transaction failed", e);
            return false;
        }
    }

    private long record(String id, int account, int count) {
        MongoTemplate mongo = context.getBeanProvider(MongoTemplate.class).getIfAvailable();
        if (mongo != null) {
            long last = requireNonNull(mongo.getCollection("accounts")
                                    .findOneAndUpdate(Filters.eq(account), Updates.inc("last", (long) count)))
                            .getLong("last")
                    + count;
            mongo.getCollection("transactions")
                    .insertOne(new Document(Map.of("_id", id, "account", account, "last", last, "count", count)));
            return last;
        }
        JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
        // Not waiting for the lock, which a frozen instance may hold.
        long last = count
                + requireNonNull(jdbc.queryForObject(
                        "SELECT last FROM accounts WHERE id = ? FOR UPDATE SKIP LOCKED", Long.class, account));
        jdbc.update("UPDATE accounts SET last = ? WHERE id = ?", last, account);
        jdbc.update("INSERT INTO transactions VALUES (?, ?, ?, ?)", id, account, last, count);
        return last;
    }
}
