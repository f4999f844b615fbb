package dev.scsoutbox.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** A real Kafka broker, in this JVM or in its own. It keeps its address and its data when it is stopped and started again. */
public final class KafkaBroker implements AutoCloseable {

    // A broker whose directory vanishes halts the JVM.
    private final Workspace workspace = new Workspace("kafka", this::stop);

    private final String address = Loopback.HOST + ":" + Loopback.freePort();
    private final String controller = Loopback.HOST + ":" + Loopback.freePort();
    private final int relayedPort = Loopback.freePort();
    private final Map<String, String> settings = new HashMap<>();
    private final String cluster;
    private @Nullable KafkaRaftServer server;
    private @Nullable Process process;

    /** Prepares a broker that is not running yet. */
    public KafkaBroker() {
        this(1, Uuid.randomUuid().toString());
    }

    private KafkaBroker(int node, String cluster) {
        this.cluster = cluster;
        Formatter formatter = new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(node)
                .setClusterId(cluster)
                .setDirectories(List.of(data()))
                .setMetadataLogDirectory(data())
                .setControllerListenerName("CONTROLLER");
        try {
            formatter.run();
        } catch (Exception e) {
            throw new IllegalStateException("Could not format the broker's directory", e);
        }
    }

    /** Prepares a second broker for this one's cluster. */
    public KafkaBroker newPeer() {
        KafkaBroker peer = new KafkaBroker(2, cluster);
        return peer.with("node.id", "2")
                .with("process.roles", "broker")
                .with("listeners", "PLAINTEXT://" + peer.address)
                .with("controller.quorum.voters", "1@" + controller);
    }

    /** Takes the numbers of the brokers that hold each partition. */
    public void createTopic(String topic, Map<Integer, List<Integer>> replicas, Map<String, String> config) {
        administer(admin -> admin.createTopics(List.of(new NewTopic(topic, replicas).configs(config)))
                .all());
    }

    public String address() {
        return address;
    }

    /** The port of a second listener, for a proxy to pass connections to. */
    public int relayedPort() {
        return relayedPort;
    }

    /** Before the start: has the second listener tell its clients to connect to this address. */
    public void advertise(String proxy) {
        with("advertised.listeners", "PLAINTEXT://" + address + ",RELAYED://" + proxy);
    }

    /** Before the start: changes one of the broker's settings. */
    public KafkaBroker with(String setting, String value) {
        settings.put(setting, value);
        return this;
    }

    public synchronized KafkaBroker start() {
        server = new KafkaRaftServer(KafkaConfig.fromProps(config()), Time.SYSTEM);
        server.startup();
        return this;
    }

    /** Starts it in a JVM of its own, which can be killed and frozen. */
    public void startProcess() {
        workspace.write(
                "server.properties",
                config().entrySet().stream().map(Object::toString).collect(Collectors.joining("\n")));
        process = workspace.start(Workspace.java("-Xmx768m", "kafka.Kafka", "server.properties"), Map.of());
        workspace.awaitReady(
                process, () -> administer(admin -> admin.listTopics().names().thenApply(names -> null)));
    }

    public void kill() {
        workspace.killAll();
    }

    public void signal(String name) {
        Workspace.signal(requireNonNull(process), name);
    }

    private Properties config() {
        Properties config = new Properties();
        config.put("node.id", "1");
        config.put("process.roles", "broker,controller");
        config.put(
                "listeners",
                "PLAINTEXT://" + address + ",CONTROLLER://" + controller + ",RELAYED://" + Loopback.HOST + ":"
                        + relayedPort);
        config.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,RELAYED:PLAINTEXT");
        config.put("controller.listener.names", "CONTROLLER");
        config.put("controller.quorum.voters", "1@" + controller);
        config.put("log.dirs", data());
        config.put("log.cleaner.dedupe.buffer.size", "2097152");
        config.put("group.initial.rebalance.delay.ms", "0");
        config.put("offsets.topic.num.partitions", "1");
        config.put("offsets.topic.replication.factor", "1");
        config.put("transaction.state.log.num.partitions", "1");
        config.put("transaction.state.log.replication.factor", "1");
        config.put("transaction.state.log.min.isr", "1");
        // After a kill, the controller would wait this long before it lets the broker back in.
        config.put("broker.session.timeout.ms", "3000");
        config.put("broker.heartbeat.interval.ms", "500");
        config.putAll(settings);
        return config;
    }

    public synchronized void stop() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }

    public void createTopic(String topic, int partitions, Map<String, String> config) {
        createTopics(List.of(topic), partitions, config);
    }

    public void createTopics(List<String> topics, int partitions, Map<String, String> config) {
        administer(admin -> admin.createTopics(topics.stream()
                        .map(topic -> new NewTopic(topic, partitions, (short) 1).configs(config))
                        .toList())
                .all());
        // A client that comes before the partitions have their leader would be refused, and retry.
        try (TopicReader reader = new TopicReader(this, topics.get(topics.size() - 1))) {
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> reader.size() >= 0 && reader.partitions() == partitions);
        }
    }

    /** For a topic that an application may be creating at the same time. */
    public void ensureTopic(String topic, int partitions) {
        try {
            createTopic(topic, partitions, Map.of());
        } catch (CompletionException e) {
            Assert.state(e.getCause() instanceof TopicExistsException, e::toString);
        }
    }

    public void configureTopic(String topic, String setting, String value) {
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET);
        administer(admin -> admin.incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(change)))
                .all());
    }

    public void reassign(String topic, int partition, List<Integer> replicas) {
        administer(admin -> admin.alterPartitionReassignments(Map.of(
                        new TopicPartition(topic, partition), Optional.of(new NewPartitionReassignment(replicas))))
                .all());
    }

    public void addPartitions(String topic, int total) {
        administer(admin -> admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(total)))
                .all());
    }

    public String setting(String topic, String name) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try (Admin admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, address))) {
            return requireNonNull(admin.describeConfigs(List.of(resource))
                            .all()
                            .toCompletionStage()
                            .toCompletableFuture()
                            .join()
                            .get(resource))
                    .get(name)
                    .value();
        }
    }

    /** Before the start: the second listener knows only the user {@code app}, who has no rights until they are granted. */
    public KafkaBroker withAcls() {
        return with("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .with("super.users", "User:ANONYMOUS")
                .with(
                        "listener.security.protocol.map",
                        "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,RELAYED:SASL_PLAINTEXT")
                .with("listener.name.relayed.sasl.enabled.mechanisms", "PLAIN")
                .with(
                        "listener.name.relayed.plain.sasl.jaas.config",
                        PlainLoginModule.class.getName() + " required user_app=\"app\";");
    }

    /** Replaces all rights by these. */
    public void grant(List<AclBinding> rights) {
        administer(
                admin -> admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().thenApply(deleted -> null));
        administer(admin -> admin.createAcls(rights).all());
        await().ignoreExceptions()
                .untilAsserted(() -> administer(admin -> admin.describeAcls(AclBindingFilter.ANY)
                        .values()
                        .thenApply(present -> {
                            Assert.state(
                                    Set.copyOf(present).equals(Set.copyOf(rights)), "The broker has not caught up");
                            return null;
                        })));
    }

    public void deleteTopic(String topic) {
        deleteTopics(List.of(topic));
    }

    public void deleteTopics(List<String> topics) {
        administer(admin -> admin.deleteTopics(topics).all());
    }

    @Override
    public void close() {
        workspace.close();
    }

    private void administer(Function<Admin, KafkaFuture<Void>> action) {
        try (Admin admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, address))) {
            action.apply(admin).toCompletionStage().toCompletableFuture().join();
        }
    }

    private String data() {
        return workspace.directory().resolve("data").toString();
    }
}
