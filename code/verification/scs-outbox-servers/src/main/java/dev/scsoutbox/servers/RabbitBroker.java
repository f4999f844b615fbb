package dev.scsoutbox.servers;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.springframework.util.function.ThrowingFunction;
import org.springframework.util.function.ThrowingSupplier;

/** A real RabbitMQ broker. It keeps its address and its data when it is killed and started again. */
public final class RabbitBroker implements AutoCloseable {

    private static final String USER = "tester";

    private final int port = Loopback.freePort();
    private final Server server = Containers.areWanted()
            ? Containers.prepare(
                    "rabbitmq:4.2", 5672, port, Map.of("RABBITMQ_DEFAULT_USER", USER, "RABBITMQ_DEFAULT_PASS", USER))
            : new Program("rabbitmq", this::launch);

    public RabbitBroker start() {
        server.start(() -> call(Channel::isOpen));
        return this;
    }

    public void kill() {
        server.kill();
    }

    /** What points a Spring Boot application, or a binder's own environment, at it. */
    public Map<String, Object> properties() {
        return Map.of(
                "spring.rabbitmq.host",
                Loopback.HOST,
                "spring.rabbitmq.port",
                port,
                "spring.rabbitmq.username",
                USER,
                "spring.rabbitmq.password",
                USER);
    }

    /** Declares a durable queue that gets everything sent to the exchange of the same name. */
    public void subscribe(String name, Map<String, Object> arguments) {
        call(channel -> {
            channel.exchangeDeclare(name, "topic", true);
            channel.queueDeclare(name, true, false, false, arguments);
            return channel.queueBind(name, name, "#");
        });
    }

    /** Takes all that a queue holds. */
    public List<Delivery> take(String queue) {
        return call(channel -> {
            List<Delivery> taken = new ArrayList<>();
            int count = channel.queueDeclarePassive(queue).getMessageCount();
            if (count > 0) {
                BlockingQueue<Delivery> arrivals = new LinkedBlockingQueue<>();
                channel.basicConsume(queue, false, (tag, delivery) -> arrivals.add(delivery), tag -> {});
                while (taken.size() < count) {
                    taken.add(requireNonNull(arrivals.poll(1, TimeUnit.MINUTES)));
                }
                channel.basicAck(taken.get(count - 1).getEnvelope().getDeliveryTag(), true);
            }
            return taken;
        });
    }

    public Connection connect() {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(Loopback.HOST);
        factory.setPort(port);
        factory.setUsername(USER);
        factory.setPassword(USER);
        return ThrowingSupplier.<Connection>of(factory::newConnection).get();
    }

    /** Works on a connection of its own. */
    public <T> T call(ThrowingFunction<Channel, T> work) {
        return ThrowingSupplier.of(() -> {
                    try (Connection connection = connect();
                            Channel channel = connection.createChannel()) {
                        return work.apply(channel);
                    }
                })
                .get();
    }

    @Override
    public void close() {
        server.close();
    }

    /** Erlang's port mapper would otherwise become a daemon, on its usual port and on every interface. */
    private Process launch(Workspace workspace, Path programs) {
        Path home = workspace.directory();
        workspace.write(
                "rabbitmq.conf",
                "listeners.tcp.1 = %s:%d\ndefault_user = %s\ndefault_pass = %3$s\ndistribution.listener.interface = %1$s\n"
                        .formatted(Loopback.HOST, port, USER));
        Map<String, String> environment = new HashMap<>();
        environment.put("PATH", programs + ":" + System.getenv("PATH"));
        environment.put("HOME", home.toString());
        environment.put("ERL_EPMD_ADDRESS", Loopback.HOST);
        environment.put("ERL_EPMD_PORT", "" + Loopback.freePort());
        environment.put("RABBITMQ_NODENAME", "rabbit@localhost");
        environment.put("RABBITMQ_DIST_PORT", "" + Loopback.freePort());
        environment.put("RABBITMQ_CONFIG_FILE", home + "/rabbitmq.conf");
        environment.put("RABBITMQ_MNESIA_BASE", home + "/data");
        environment.put("RABBITMQ_LOG_BASE", home + "/log");
        environment.put("RABBITMQ_ENABLED_PLUGINS_FILE", home + "/plugins");
        environment.put("RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS", "-start_epmd false");
        workspace.start(List.of(programs + "/epmd"), environment);
        return workspace.start(List.of(programs + "/rabbitmq-server"), environment);
    }
}
