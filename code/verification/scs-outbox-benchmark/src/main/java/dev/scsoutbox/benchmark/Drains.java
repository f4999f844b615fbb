package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Times contenders that drain a backlog to one kind of broker, and checks what arrives. */
record Drains(Supplier<Sink> sinks) {

    private static final Duration MAX_TIME = Duration.ofSeconds(60);

    private record Sample(long nanos, long count) {}

    Row.Entry of(String name, Workload workload, Contender contender) {
        return new Row.Entry(
                name,
                warmUp -> measure(
                        contender, warmUp ? workload.withMessages(contender.warmUp(workload.messages())) : workload));
    }

    /** The rate over the second half, which leaves out what each contender needs to start. */
    private double measure(Contender contender, Workload workload) {
        try (Sink sink = sinks.get()) {
            sink.create(workload.destinations());
            List<Sample> samples = new ArrayList<>();
            Map<Long, ProcessorTime> profile = new HashMap<>();
            try (Contender.Drain drain = contender.prepare(workload, sink)) {
                CompletableFuture<Void> running = Traffic.onItsOwnThread(drain::start);
                long end = System.nanoTime() + MAX_TIME.toNanos() * Math.max(1, workload.messages() / 1_000_000);
                await().forever()
                        .pollInSameThread()
                        .pollInterval(Duration.ofMillis(25))
                        .until(() -> {
                            Sample sample = new Sample(System.nanoTime(), sink.size());
                            samples.add(sample);
                            if (profile.isEmpty() && sample.count() >= workload.messages() / 2) {
                                profile.put(sample.count(), ProcessorTime.now());
                            }
                            return sample.count() >= workload.messages()
                                    || sample.nanos() > end
                                    || running.isCompletedExceptionally();
                        });
                long sent = samples.get(samples.size() - 1).count();
                profile.forEach((half, before) ->
                        System.out.printf("(%s) ", ProcessorTime.now().since(before, Math.max(1, sent - half))));
                running.join();
                drain.finish();
            }
            Sample last = samples.get(samples.size() - 1);
            Arrivals arrivals = new Arrivals(workload);
            // A transaction's markers count as messages until they are read.
            int expected = (int) Math.min(last.count(), workload.messages());
            await().pollInSameThread().pollDelay(Duration.ZERO).atMost(MAX_TIME).until(() -> {
                sink.read(arrivals);
                return arrivals.count() >= expected;
            });
            arrivals.check(expected, contender.keepsOrder());
            Sample half = samples.stream()
                    .filter(sample -> sample.count() <= last.count() / 2)
                    .reduce((earlier, later) -> later)
                    .orElseThrow();
            return (last.count() - half.count()) * 1e9 / (last.nanos() - half.nanos());
        }
    }
}
