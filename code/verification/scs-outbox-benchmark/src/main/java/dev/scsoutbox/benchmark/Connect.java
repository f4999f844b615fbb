package dev.scsoutbox.benchmark;

import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.Loopback;
import dev.scsoutbox.servers.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.util.function.ThrowingSupplier;
import org.springframework.web.client.RestClient;

/** A Kafka Connect worker with Debezium, in a JVM of its own that lasts for the whole benchmark. */
final class Connect implements AutoCloseable {

    private static final Path POM =
            Path.of("code/verification/scs-outbox-benchmark/connect/pom.xml").toAbsolutePath();

    private final Workspace workspace = new Workspace("connect");
    private final RestClient rest;

    Connect(KafkaBroker broker) {
        String address = "http://" + Loopback.HOST + ":" + Loopback.freePort();
        workspace.run(List.of("mvn", "--batch-mode", "--file", POM.toString(), "dependency:build-classpath"), Map.of());
        workspace.write("worker.properties", """
                bootstrap.servers=%s
                listeners=%s
                offset.storage.file.filename=offsets
                plugin.discovery=service_load
                key.converter=org.apache.kafka.connect.storage.StringConverter
                value.converter=org.apache.kafka.connect.converters.ByteArrayConverter
                """.formatted(broker.address(), address));
        String classPath = ThrowingSupplier.of(() -> Files.readString(POM.resolveSibling("target/classpath")))
                .get();
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process worker = workspace.start(
                List.of(
                        java,
                        "-Xms1g",
                        "-Xmx1g",
                        "-XX:+UseG1GC",
                        "-cp",
                        classPath,
                        "org.apache.kafka.connect.cli.ConnectStandalone",
                        "worker.properties"),
                Map.of());
        this.rest = RestClient.builder()
                .requestFactory(new SimpleClientHttpRequestFactory())
                .defaultHeader(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE)
                .baseUrl(address + "/connectors")
                .build();
        workspace.awaitReady(worker, () -> rest.get().retrieve().toBodilessEntity());
    }

    void create(String name, Map<String, String> config) {
        rest.put().uri("/{name}/config", name).body(config).retrieve().toBodilessEntity();
    }

    /** Takes {@code stop} or {@code resume}. */
    void tell(String name, String command) {
        rest.put().uri("/{name}/{command}", name, command).retrieve().toBodilessEntity();
    }

    void delete(String name) {
        rest.delete().uri("/{name}", name).retrieve().toBodilessEntity();
    }

    @Override
    public void close() {
        workspace.close();
    }
}
