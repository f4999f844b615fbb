package dev.scsoutbox.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.Assert;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.ResourceUtils;
import org.springframework.util.function.ThrowingConsumer;
import org.springframework.util.function.ThrowingSupplier;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Kafka Connect in distributed mode. Each worker is a JVM of its own, with Debezium and our plug-in on its plugin.path. */
public final class ConnectCluster implements AutoCloseable {

    private static final Resource CONNECTOR_FILE = new ClassPathResource("dev/scsoutbox/debezium/connector.json");

    private final Workspace workspace = new Workspace("connect");
    private final Path programs = Workspace.programs("connect");
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Map<String, Process> workers = new ConcurrentHashMap<>();
    private final KafkaBroker broker;
    private final List<String> jvmOptions;
    private boolean exactlyOnce;

    /** Prepares a cluster that has no worker yet. */
    public ConnectCluster(KafkaBroker broker, List<String> jvmOptions) {
        this.broker = broker;
        this.jvmOptions = jvmOptions;
        ThrowingConsumer.of(this::installPlugIn).accept(CONNECTOR_FILE);
    }

    /** Before the workers start: turns on Connect's own exactly-once support. */
    public ConnectCluster exactlyOnce() {
        exactlyOnce = true;
        return this;
    }

    public ConnectCluster startWorkers(int count) {
        Map<String, Process> started = new HashMap<>();
        for (int i = 0; i < count; i++) {
            String address = Loopback.HOST + ":" + Loopback.freePort();
            started.put(address, launch(address));
        }
        started.forEach((address, worker) -> workspace.awaitReady(worker, () -> call(address, "GET", "/health", null)));
        workers.putAll(started);
        return this;
    }

    /** Creates a connector from the shipped file, changing only its names and its database. */
    public void createForOutbox(String name, SqlDatabase database) {
        createForOutbox(name, database, "public");
    }

    /** The same for an outbox in another schema. */
    public void createForOutbox(String name, SqlDatabase database, String schema) {
        JsonNode file = JsonMapper.shared()
                .readTree(ThrowingSupplier.of(() -> CONNECTOR_FILE.getContentAsString(UTF_8))
                        .get()
                        .replace("public.scs_outbox", schema + ".scs_outbox"));
        Map<String, String> config =
                JsonMapper.shared().convertValue(file.get("config"), new TypeReference<HashMap<String, String>>() {});
        config.put("publication.name", name);
        create(name, database, config);
    }

    /** Creates a Debezium connector whose slot has its name. */
    public void create(String name, SqlDatabase database, Map<String, String> settings) {
        URI url = URI.create(database.url().substring("jdbc:".length()));
        Map<String, String> config = new HashMap<>(settings);
        config.putAll(Map.of(
                "database.hostname",
                url.getHost(),
                "database.port",
                "" + url.getPort(),
                "database.dbname",
                url.getPath().substring(1),
                "database.user",
                database.username(),
                "slot.name",
                name,
                "topic.prefix",
                name));
        call("POST", "", Map.of("name", name, "config", config));
    }

    /** Takes {@code stop}, {@code pause} or {@code resume}. */
    public void tell(String name, String command) {
        call("PUT", "/" + name + "/" + command, null);
    }

    public void restart(String name) {
        call("POST", "/" + name + "/restart?includeTasks=true", null);
    }

    public void delete(String name) {
        call("DELETE", "/" + name, null);
    }

    /** The status of a connector's one task, which is empty while it has none. */
    public JsonNode task(String name) {
        return call("GET", "/" + name + "/status", null).path("tasks").path(0);
    }

    /** The process that runs a connector's task. */
    public Process workerOf(String name) {
        return await().until(() -> workers.get(task(name).path("worker_id").asString("")), Objects::nonNull);
    }

    public void kill(Process worker) {
        workers.values().remove(worker);
        Workspace.kill(worker);
    }

    public String log() {
        return workspace.log();
    }

    @Override
    public void close() {
        workspace.close();
    }

    /** Maven's reactor has it as a jar or as a directory of classes, and Connect takes either. */
    private void installPlugIn(Resource connectorFile) throws IOException {
        URL file = connectorFile.getURL();
        Path source = ResourceUtils.isJarURL(file)
                ? ResourceUtils.getFile(ResourceUtils.extractJarFileURL(file)).toPath()
                : ResourceUtils.getFile(file).toPath().resolve("../../../..").normalize();
        Path plugins = Files.createDirectory(workspace.directory().resolve("plugins"));
        FileSystemUtils.copyRecursively(source, plugins.resolve(source.getFileName()));
    }

    private Process launch(String address) {
        String file = "worker-" + address.replace(':', '-') + ".properties";
        String group = workspace.directory().getFileName().toString();
        workspace.write(file, """
                bootstrap.servers=%s
                listeners=http://%s
                group.id=%3$s
                plugin.path=%4$s/plugins,%5$s/plugins
                plugin.discovery=service_load
                key.converter=org.apache.kafka.connect.storage.StringConverter
                value.converter=org.apache.kafka.connect.converters.ByteArrayConverter
                config.storage.topic=%3$s-configs
                config.storage.replication.factor=1
                offset.storage.topic=%3$s-offsets
                offset.storage.replication.factor=1
                offset.storage.partitions=1
                status.storage.topic=%3$s-status
                status.storage.replication.factor=1
                status.storage.partitions=1
                offset.flush.interval.ms=1000
                scheduled.rebalance.max.delay.ms=0
                session.timeout.ms=6000
                heartbeat.interval.ms=500
                exactly.once.source.support=%6$s
                """.formatted(
                        broker.address(),
                        address,
                        group,
                        programs,
                        workspace.directory(),
                        exactlyOnce ? "enabled" : "disabled"));
        List<String> command = new ArrayList<>(List.of(Workspace.JAVA));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", programs + "/libs/*", "org.apache.kafka.connect.cli.ConnectDistributed", file));
        return workspace.start(command, Map.of());
    }

    /** Connect refuses requests while it rebalances. */
    private JsonNode call(String method, String path, @Nullable Object body) {
        return await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .ignoreExceptions()
                .until(
                        () -> call(workers.keySet().iterator().next(), method, "/connectors" + path, body),
                        Objects::nonNull);
    }

    private JsonNode call(String worker, String method, String path, @Nullable Object body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + worker + path))
                .header("Content-Type", "application/json")
                .method(
                        method,
                        HttpRequest.BodyPublishers.ofString(
                                body != null ? JsonMapper.shared().writeValueAsString(body) : ""))
                .build();
        HttpResponse<String> response = ThrowingSupplier.of(
                        () -> http.send(request, HttpResponse.BodyHandlers.ofString()))
                .get();
        Assert.state(response.statusCode() < 300, response::body);
        return JsonMapper.shared().readTree(response.body());
    }
}
