package dev.scsoutbox.servers;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.testcontainers.containers.GenericContainer;

/** Starts servers with Testcontainers, which stops them when this JVM ends. */
final class Containers {

    private Containers() {}

    /** {@code scripts/test} sets this where Docker answers. */
    static boolean areWanted() {
        return Boolean.getBoolean("servers.docker");
    }

    /** Publishes the image's port on loopback only. */
    static GenericContainer<?> start(
            String image, int innerPort, int port, Map<String, String> environment, String... command) {
        GenericContainer<?> container = new GenericContainer<>(image);
        container.withEnv(environment).withExposedPorts(innerPort).withStartupTimeout(Duration.ofMinutes(3));
        container.setPortBindings(List.of(Loopback.HOST + ":" + port + ":" + innerPort));
        if (command.length > 0) {
            container.setCommand(command);
        }
        container.start();
        return container;
    }
}
