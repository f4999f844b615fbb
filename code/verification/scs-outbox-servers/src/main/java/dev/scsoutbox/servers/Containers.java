package dev.scsoutbox.servers;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.testcontainers.containers.GenericContainer;

/** A server in a container. Testcontainers removes it when this JVM ends. */
final class Containers implements Server {

    private final GenericContainer<?> container;

    private Containers(GenericContainer<?> container) {
        this.container = container;
    }

    /** {@code scripts/test} sets this where Docker answers. */
    static boolean areWanted() {
        return Boolean.getBoolean("servers.docker");
    }

    /** Publishes the image's port on loopback only. */
    static Server prepare(String image, int innerPort, int port, Map<String, String> environment, String... command) {
        GenericContainer<?> container = new GenericContainer<>(image);
        container.withEnv(environment).withExposedPorts(innerPort).withStartupTimeout(Duration.ofMinutes(3));
        container.setPortBindings(List.of(Loopback.HOST + ":" + port + ":" + innerPort));
        if (command.length > 0) {
            container.setCommand(command);
        }
        return new Containers(container);
    }

    @Override
    public void start(Runnable check) {
        if (container.getContainerId() == null) {
            container.start();
        } else {
            container
                    .getDockerClient()
                    .startContainerCmd(container.getContainerId())
                    .exec();
        }
        await().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(check::run);
    }

    @Override
    public void kill() {
        container.getDockerClient().killContainerCmd(container.getContainerId()).exec();
        await().until(() -> !container.isRunning());
    }

    @Override
    public void close() {
        container.stop();
    }

    @Override
    public String log() {
        return container.getLogs();
    }
}
