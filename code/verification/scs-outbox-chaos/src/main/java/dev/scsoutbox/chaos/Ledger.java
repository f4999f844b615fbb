package dev.scsoutbox.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.threads.OutboxThreads;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.TopicReader;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.util.Assert;
import tools.jackson.databind.json.JsonMapper;

/** What a real consumer reads, checked as it arrives, and in the end against the transactions that committed. */
final class Ledger implements AutoCloseable {

    private record Place(int account, long number) {}

    private record Arrival(String transaction, String id) {}

    private final KafkaBroker broker;
    private final Map<Place, Arrival> firstDeliveries = new HashMap<>();
    private final long[] latest = new long[Books.ACCOUNTS];
    private final Map<Integer, Long> sentAt = new ConcurrentHashMap<>();
    private final AtomicLongArray accountSentAt = new AtomicLongArray(Books.ACCOUNTS);
    private final AtomicLong duplicates = new AtomicLong();
    private final AtomicLong arrived = new AtomicLong();
    private final AtomicLong worstLatency = new AtomicLong();
    private CompletableFuture<Void> reading = new CompletableFuture<>();
    private volatile boolean stopping;

    Ledger(KafkaBroker broker) {
        this.broker = broker;
    }

    void start() {
        reading = CompletableFuture.runAsync(
                () -> {
                    TopicReader reader = new TopicReader(broker, Books.TOPICS.toArray(String[]::new));
                    try (reader) {
                        while (!stopping) {
                            reader.poll(this::onRecord);
                        }
                        reader.readNew(this::onRecord);
                    }
                },
                task -> OutboxThreads.named("ledger").newThread(task).start());
    }

    long duplicates() {
        return duplicates.get();
    }

    /** How many different messages have come. */
    long arrived() {
        return arrived.get();
    }

    Duration takeWorstLatency() {
        return Duration.ofMillis(worstLatency.getAndSet(0));
    }

    /** Waits until each topic has a message that was sent this long from now. */
    void awaitFlow(Duration ahead) {
        long time = System.currentTimeMillis() + ahead.toMillis();
        await("new messages")
                .failFast(() -> {
                    reading.getNow(null);
                })
                .until(() -> sentAt.size() == Books.TOPICS.size() && Collections.min(sentAt.values()) > time);
    }

    /** Waits until each account with steady traffic has a message that is sent from now on. */
    void awaitEveryAccount(Duration limit) {
        long time = System.currentTimeMillis();
        await("every account")
                .atMost(limit)
                .until(() -> IntStream.range(1, Books.ACCOUNTS).allMatch(account -> accountSentAt.get(account) > time));
    }

    void stop() {
        stopping = true;
        reading.join();
    }

    String check(List<Books.Transaction> committed) {
        int messages = 0;
        for (Books.Transaction transaction : committed) {
            for (long number = transaction.last() - transaction.count() + 1;
                    number <= transaction.last();
                    number++, messages++) {
                Arrival arrival = firstDeliveries.get(new Place(transaction.account(), number));
                Assert.state(arrival != null, () -> "A message of " + transaction + " was lost");
                Assert.state(
                        arrival.transaction().equals(transaction.id()),
                        () -> "A rolled-back message took the place of one of " + transaction);
            }
        }
        Assert.state(
                messages > 0 && messages == firstDeliveries.size(),
                "A message came from a transaction that did not commit");
        return "The ledger holds: %,d transactions, %,d messages, %,d repeated."
                .formatted(committed.size(), messages, duplicates.get());
    }

    @Override
    public void close() {
        stopping = true;
    }

    private void onRecord(ConsumerRecord<byte[], byte[]> record) {
        Books.Entry entry = JsonMapper.shared().readValue(record.value(), Books.Entry.class);
        Arrival arrival = new Arrival(
                entry.transaction(),
                new String(record.headers().lastHeader(OutboxMessage.ID_HEADER).value(), UTF_8));
        Arrival first = firstDeliveries.putIfAbsent(new Place(entry.account(), entry.number()), arrival);
        if (first != null) {
            Assert.state(first.equals(arrival), () -> entry + " came again with another id or transaction");
            duplicates.incrementAndGet();
            return;
        }
        Assert.state(entry.number() == ++latest[entry.account()], () -> entry + " is out of order");
        arrived.incrementAndGet();
        accountSentAt.set(entry.account(), entry.sentAt());
        sentAt.merge(entry.account() % Books.TOPICS.size(), entry.sentAt(), Math::max);
        worstLatency.accumulateAndGet(System.currentTimeMillis() - entry.sentAt(), Math::max);
    }
}
