package dev.scsoutbox.chaos;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.KafkaBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A database, a broker in a process of its own, the application's instances, and a consumer. */
final class Cluster implements AutoCloseable {

    private final Site site;
    private final KafkaBroker broker = new KafkaBroker();
    private final Ledger ledger = new Ledger(broker);

    private final List<String> settings;
    private final List<Instance> instances = new ArrayList<>();

    Cluster(Site site, List<String> settings) {
        this.site = site;
        this.settings = Stream.of(
                        settings,
                        List.of(
                                "spring.cloud.stream.kafka.binder.brokers=" + broker.address(),
                                "spring.cloud.stream.kafka.binder.min-partition-count=4"))
                .flatMap(List::stream)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    Site site() {
        return site;
    }

    Store store() {
        return site.store();
    }

    List<String> settings() {
        return List.copyOf(settings);
    }

    boolean isExactlyOnce() {
        return settings.contains("scs-outbox.kafka.exactly-once=*");
    }

    KafkaBroker broker() {
        return broker;
    }

    Ledger ledger() {
        return ledger;
    }

    List<Instance> instances() {
        return List.copyOf(instances);
    }

    void startBroker() {
        broker.startProcess();
        Books.TOPICS.forEach(topic -> broker.ensureTopic(topic, 4));
        ledger.start();
    }

    Instance launch() {
        return new Instance(site.app(settings));
    }

    void startInstances(int count) {
        Stream.generate(this::launch).limit(count).forEach(instances::add);
        instances.forEach(Instance::awaitReady);
    }

    Instance startOneInstance() {
        instances.add(launch());
        return instances.get(0).awaitReady();
    }

    Instance replace(Instance ended) {
        Instance next = launch();
        instances.set(instances.indexOf(ended), next);
        ended.close();
        return next.awaitReady();
    }

    /** Replaces each instance in turn by one with this setting. */
    void roll(String setting) {
        settings.removeIf(old -> old.startsWith(setting.substring(0, setting.indexOf('=') + 1)));
        settings.add(setting);
        for (Instance instance : instances()) {
            instance.process().terminate();
            replace(instance);
        }
    }

    void requireAlive() {
        instances.forEach(instance -> instance.process().requireAlive());
    }

    /** Returns when every transaction has ended, and the consumer has all that was published. */
    void stopWriting() {
        instances.forEach(instance -> instance.process().tell("stop"));
        await().until(() -> instances.stream().allMatch(instance -> instance.hasLogged(Application.STOPPED)));
        await().pollInterval(Duration.ofMillis(100))
                .until(() -> site.stores().stream().allMatch(store -> store.pending(Books.TOPICS) == 0));
        ledger.stop();
    }

    @Override
    public void close() {
        ledger.close();
        instances.forEach(Instance::close);
        broker.close();
        site.proxy().close();
    }
}
