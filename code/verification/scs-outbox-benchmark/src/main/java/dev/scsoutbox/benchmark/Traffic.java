package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.servers.TopicReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Measures contenders under live writes. */
record Traffic(Servers servers) {

    private static final int WRITERS = 8;
    private static final int PER_SECOND = 100;

    /** What 8 writers and their contender managed. */
    record Sustained(double written, double delivered, long firstPeak, long secondPeak) {}

    /** The 99th percentile, in milliseconds, from the start of the commit until a consumer has the message. */
    Row.Entry latency(String name, LiveContender contender) {
        return new Row.Entry(name, warmUp -> {
            int skipped = 2 * PER_SECOND;
            Workload workload = Workload.of(skipped + (warmUp ? 2 : 6) * PER_SECOND);
            AtomicLongArray times = new AtomicLongArray(workload.messages());
            List<Long> latencies = new ArrayList<>();
            Arrivals arrivals = new Arrivals(workload);
            try (Topics topics = newTopics();
                    LiveContender.Live live = contender.start(workload, topics);
                    TopicReader reader = new TopicReader(servers.kafka(), topics.destination(0))) {
                CompletableFuture<Void> writer = onItsOwnThread(() -> {
                    live.commit(0);
                    long start = System.nanoTime();
                    IntStream.range(1, workload.messages()).forEach(number -> {
                        LockSupport.parkNanos(start + number * 1_000_000_000L / PER_SECOND - System.nanoTime());
                        live.transactions().executeWithoutResult(status -> {
                            live.send().accept(number);
                            times.set(number, System.nanoTime());
                        });
                    });
                });
                long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
                while (latencies.size() < workload.messages() - skipped
                        && System.nanoTime() < end
                        && !writer.isCompletedExceptionally()) {
                    reader.poll(record -> {
                        int number = ByteBuffer.wrap(record.value()).getInt();
                        arrivals.accept(record.value());
                        if (number >= skipped) {
                            latencies.add(System.nanoTime() - times.get(number));
                        }
                    });
                }
                writer.join();
            }
            arrivals.check(workload.messages(), contender.keepsOrder());
            Collections.sort(latencies);

            return latencies.get(latencies.size() * 99 / 100) / 1e6;
        });
    }

    /** Each writer commits one message a transaction, as fast as it can, to keys of its own. */
    Sustained sustain(LiveContender contender, Duration time) {
        Workload workload = Workload.of(Integer.MAX_VALUE);
        AtomicLong written = new AtomicLong();
        long[] peaks = new long[2];
        try (Topics topics = newTopics()) {
            long delivered;
            long total;
            try (LiveContender.Live live = contender.start(workload, topics)) {
                live.commit(0);
                await().atMost(Duration.ofMinutes(1)).until(() -> topics.size() == 1);
                long start = System.nanoTime();
                LongSupplier half = () -> 2 * (System.nanoTime() - start) / time.toNanos();
                List<CompletableFuture<Void>> writers = IntStream.rangeClosed(1, WRITERS)
                        .mapToObj(writer -> onItsOwnThread(() -> {
                            for (int number = writer; half.getAsLong() < 2; number += WRITERS) {
                                live.commit(number);
                                written.incrementAndGet();
                            }
                        }))
                        .toList();
                await().forever().pollInSameThread().until(() -> {
                    int now = (int) half.getAsLong();
                    peaks[Math.min(1, now)] = Math.max(peaks[Math.min(1, now)], written.get() - topics.size());
                    return now >= 2;
                });
                delivered = topics.size();
                total = written.get();
                writers.forEach(CompletableFuture::join);
            }
            Arrivals arrivals = new Arrivals(workload);
            topics.read(arrivals);
            arrivals.check(delivered, contender.keepsOrder());
            return new Sustained(
                    total * 1000.0 / time.toMillis(), delivered * 1000.0 / time.toMillis(), peaks[0], peaks[1]);
        }
    }

    static CompletableFuture<Void> onItsOwnThread(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    private Topics newTopics() {
        Topics topics = new Topics(servers);
        topics.create(1);
        return topics;
    }
}
