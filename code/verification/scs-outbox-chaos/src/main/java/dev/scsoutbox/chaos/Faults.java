package dev.scsoutbox.chaos;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.util.Assert;

/** The faults, each with what must hold after it. A duplicate counts against the fault during which it arrives. */
final class Faults {

    private static final int MAX_LOG_LINES = 60;

    private final Cluster cluster;
    private final Random random;
    private final int inFlight;
    private final int burst;
    private int injected;
    private long duplicates;

    private Faults(Cluster cluster, Random random, int inFlightForEachTopic, int burst) {
        this.cluster = cluster;
        this.random = random;
        this.inFlight = inFlightForEachTopic * Books.TOPICS.size();
        this.burst = burst;
    }

    /** A destination has one page in flight, and one that waits to be deleted. */
    static Faults withPagesOf(int size, Cluster cluster, Random random) {
        return new Faults(cluster, random, 2 * size, 1000);
    }

    /** A burst fits into default pages, so all of it may be repeated once, with the little that the writers have sent beside it. */
    static Faults withDefaultPages(Cluster cluster, Random random) {
        int burst = 4000;
        return new Faults(cluster, random, burst / Books.TOPICS.size() + 100, burst);
    }

    void startWithoutABroker() {
        inject("instances start together on an empty database, with no broker", inFlight, () -> {
            cluster.startInstances(3);
            String effect = businessGoesOn(Duration.ofSeconds(10));
            cluster.startBroker();
            return effect;
        });
    }

    void killDuringTheUpgrade(int rows) {
        inject("an instance is killed while it upgrades the table", 0, () -> {
            cluster.startBroker();
            cluster.store().createAsOriginal();
            Backlog backlog = new Backlog("originals", rows, 1, 20);
            backlog.addAsOriginal(cluster);
            Instance first = cluster.launch();
            await().until(() -> first.hasLogged("Upgrading"));
            letPass(100);
            Assert.state(!first.isReady(), "The upgrade was over too soon");
            first.close();
            cluster.startInstances(3);
            backlog.awaitInOrder(cluster);
            return rows + " rows published in order";
        });
    }

    void killThePublisher(Duration limit) {
        inject("kill -9 of the publisher", inFlight, () -> {
            Instance publisher = publisherInMidDrain();
            publisher.close();
            String effect = awaitSuccessor(publisher, limit);
            cluster.replace(publisher);
            return effect;
        });
    }

    void terminateThePublisher(Duration limit) {
        inject("SIGTERM in mid-drain", 0, () -> {
            Instance publisher = publisherInMidDrain();
            publisher.process().terminate();
            String effect = awaitSuccessor(publisher, limit);
            cluster.replace(publisher);
            return effect;
        });
    }

    void restartEveryInstance() {
        inject("a rolling restart", 0, () -> {
            for (Instance instance : cluster.instances()) {
                publisherInMidDrain();
                instance.process().terminate();
                cluster.replace(instance);
            }
            return "";
        });
    }

    void freezeThePublisher() {
        inject("the publisher is frozen past its lease", inFlight, () -> {
            Instance publisher = publisherInMidDrain();
            publisher.process().signal("STOP");
            String effect = awaitSuccessor(publisher, Duration.ofSeconds(20));
            cluster.ledger().awaitFlow(Duration.ZERO);
            publisher.process().signal("CONT");
            return effect;
        });
    }

    /** The publisher is killed, so that only its receipt knows what it sent. */
    void freezeEveryInstance(Duration outage) {
        inject("nobody runs for longer than offsets and transactional ids are kept", inFlight, () -> {
            Instance publisher = publisherInMidDrain();
            publisher.close();
            List<Instance> others = cluster.instances().stream()
                    .filter(instance -> !instance.equals(publisher))
                    .toList();
            others.forEach(instance -> instance.process().signal("STOP"));
            await().pollDelay(outage).until(() -> true);
            others.forEach(instance -> instance.process().signal("CONT"));
            cluster.replace(publisher);
            return "";
        });
    }

    void killTheBroker(Duration outage) {
        inject("the broker is killed", inFlight, () -> {
            publisherInMidDrain();
            cluster.broker().kill();
            String effect = businessGoesOn(outage);
            cluster.broker().startProcess();
            return effect;
        });
    }

    void freezeTheBroker() {
        inject("the broker is frozen", inFlight, () -> {
            publisherInMidDrain();
            cluster.broker().signal("STOP");
            String effect = businessGoesOn(Duration.ofSeconds(2 + random.nextInt(6)));
            cluster.broker().signal("CONT");
            return effect;
        });
    }

    void restartTheDatabase() {
        inject("the database is killed and restarted", inFlight, () -> {
            publisherInMidDrain();
            cluster.store().kill();
            letPass(500);
            Duration outage = Duration.ofSeconds(2);
            Map<Instance, Duration> before = cluster.instances().stream()
                    .collect(Collectors.toMap(
                            instance -> instance, instance -> instance.process().cpuTime()));
            await().pollDelay(outage).until(() -> true);
            long busiest = before.entrySet().stream()
                    .mapToLong(was -> 100
                            * was.getKey()
                                    .process()
                                    .cpuTime()
                                    .minus(was.getValue())
                                    .toMillis()
                            / outage.toMillis())
                    .max()
                    .orElseThrow();
            Assert.state(busiest < 40, () -> "An instance used " + busiest + "% of a core while the database was down");
            cluster.store().restart();
            return "at most " + busiest + "% of a core meanwhile";
        });
    }

    void cutAConnection(String step, String text, boolean afterItsEffect) {
        inject("a connection is cut " + (afterItsEffect ? "after " : "before ") + step, inFlight, () -> {
            Future<?> cut = cluster.site().proxy().cutAt(text, afterItsEffect);
            await().until(cut::isDone);
            return "";
        });
    }

    void deleteTheLock() {
        // Two relays run until the first one notices, so all that they drain in that time may be repeated.
        inject("the lock's row is deleted", burst + inFlight, () -> {
            publisherInMidDrain();
            cluster.store().deleteLock();

            cluster.ledger().awaitFlow(Duration.ofSeconds(1));
            return "";
        });
    }

    /** Checks the ledger, and returns how many faults were injected. */
    int finish() {
        cluster.stopWriting();
        System.out.println("  " + cluster.ledger().check(cluster.site().committed()));
        Assert.state(cluster.ledger().duplicates() == duplicates, "A message was repeated after the last fault");
        return injected;
    }

    void inject(String fault, long mayRepeat, Supplier<String> action) {
        System.out.printf("  %3d. %-66s", ++injected, fault);
        Assert.state(cluster.ledger().duplicates() == duplicates, "A message was repeated between two faults");
        String effect = action.get();
        cluster.ledger().awaitFlow(Duration.ofMillis(500));
        long repeated = cluster.ledger().duplicates() - duplicates;
        duplicates += repeated;
        System.out.printf("%5d repeated  %s%n", repeated, effect);
        Assert.state(repeated <= (cluster.isExactlyOnce() ? 0 : mayRepeat), "Too many messages were repeated");
    }

    private Instance publisherInMidDrain() {
        List<Instance> instances = cluster.instances();
        instances.forEach(Instance::forgetBurst);
        instances.get(random.nextInt(instances.size())).process().tell("burst " + burst);
        Instance publisher = await().until(
                        () -> instances.stream()
                                .filter(Instance::isPublishingABurst)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        letPass(60);
        return publisher;
    }

    private String awaitSuccessor(Instance publisher, Duration limit) {
        long start = System.nanoTime();
        List<Instance> others = cluster.instances().stream()
                .filter(instance -> !instance.equals(publisher))
                .toList();
        LongSupplier published = () -> others.stream()
                .mapToLong(instance -> instance.stats().published())
                .sum();
        long before = published.getAsLong();
        await("a successor").atMost(limit).until(() -> published.getAsLong() > before);
        return "a successor after %.1f s".formatted((System.nanoTime() - start) / 1e9);
    }

    private String businessGoesOn(Duration outage) {
        Map<Instance, Stats> before =
                cluster.instances().stream().collect(Collectors.toMap(instance -> instance, Instance::stats));
        cluster.instances().forEach(Instance::resetPeaks);
        await().pollDelay(outage)
                .until(() -> before.entrySet().stream()
                        .allMatch(was ->
                                was.getKey().stats().commits() > was.getValue().commits() + 10));
        long slowest = cluster.instances().stream()
                .mapToLong(Instance::slowestCommitMillis)
                .max()
                .orElseThrow();
        long lines =
                cluster.instances().stream().mapToLong(Instance::logLines).max().orElseThrow();
        Assert.state(slowest < 3000, () -> "A business transaction took " + slowest + " ms");

        // In transactions each destination has a producer, and Kafka's client logs seven lines when one closes.
        Assert.state(
                lines <= (cluster.isExactlyOnce() ? 2L : 1L) * MAX_LOG_LINES,
                () -> "An instance logged " + lines + " lines");
        return "slowest commit %d ms, at most %d log lines".formatted(slowest, lines);
    }

    /** Moves the fault to a random point of the work. */
    private void letPass(int maxMillis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(maxMillis)));
    }
}
