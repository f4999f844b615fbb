package dev.scsoutbox.chaos;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.threads.OutboxThreads;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.lang.management.ManagementFactory;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.util.function.ThrowingSupplier;
import tools.jackson.databind.json.JsonMapper;

/** The application under test: one writer that commits and rolls back steadily, or else one of two consumers. */
class Application implements App.Listener {

    static final String BURST = "Publishing a burst";
    static final String STOPPED = "The writer has stopped";

    private final BlockingQueue<String> commands = new LinkedBlockingQueue<>();
    private final AtomicLong commits = new AtomicLong();
    private final AtomicLong slowestCommitMillis = new AtomicLong();
    private final AtomicLong published = new AtomicLong();
    private final AtomicLong collections = new AtomicLong();
    private volatile long heapMegabytes;
    private String burst = "";

    @EventListener
    void start(ApplicationReadyEvent ready) {
        ApplicationContext context = ready.getApplicationContext();
        if (!context.getEnvironment().containsProperty("spring.cloud.function.definition")) {
            OutboxThreads.named("writer")
                    .newThread(() -> write(new Books(context)))
                    .start();
        }
        OutboxThreads.named("reporter").newThread(() -> report(context)).start();
    }

    @Override
    public void told(String command) {
        commands.add(command);
    }

    @Bean
    Function<Books.Entry, Books.Entry> stock(ApplicationContext context) {
        return entry -> Books.apply(context, entry);
    }

    @Bean
    Consumer<Books.Entry> last(ApplicationContext context) {
        return entry -> Books.apply(context, entry);
    }

    @Bean
    @ConditionalOnBooleanProperty(name = "scs-outbox.cdc.enabled", havingValue = false, matchIfMissing = true)
    OutboxMessagePublisherInterceptor counter() {
        return this::count;
    }

    private void count(OutboxMessage message) {
        published.incrementAndGet();
        if (message.getHeaders().get(Books.BURST_HEADER) instanceof String transaction && !transaction.equals(burst)) {
            burst = transaction;
            System.out.println(BURST);
        }
    }

    private void write(Books books) {
        while (true) {
            String command = requireNonNullElse(
                    ThrowingSupplier.of(() -> commands.poll(25, TimeUnit.MILLISECONDS))
                            .get(),
                    "");
            if (command.equals("stop")) {
                System.out.println(STOPPED);
                return;
            } else if (command.equals("collect")) {
                System.gc();
                heapMegabytes =
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
                collections.incrementAndGet();
            } else if (command.startsWith("burst ")) {
                if (!books.burst(Integer.parseInt(command.substring("burst ".length())))) {
                    commands.add(command);
                }
            } else {
                long start = System.nanoTime();
                commits.addAndGet(books.transact() ? 1 : 0);
                slowestCommitMillis.accumulateAndGet((System.nanoTime() - start) / 1_000_000, Math::max);
            }
        }
    }

    private void report(ApplicationContext context) {
        LocalRelay relay = context.getBeanProvider(LocalRelay.class).getIfAvailable();
        while (true) {
            System.out.println(JsonMapper.shared()
                    .writeValueAsString(new Stats(
                            commits.get(),
                            slowestCommitMillis.getAndSet(0),
                            published.get(),
                            ManagementFactory.getThreadMXBean().getThreadCount(),
                            context.getBean(Outboxes.class).all().stream()
                                    .filter(outbox -> relay != null && relay.isActive(outbox))
                                    .count(),
                            collections.get(),
                            heapMegabytes)));
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
    }
}
