package dev.scsoutbox.benchmark;

import com.rabbitmq.client.MessageProperties;
import dev.scsoutbox.servers.RabbitBroker;
import java.util.function.Supplier;

/** Publishes to RabbitMQ from memory, and waits for each confirm. */
record ConfirmLoop(Supplier<RabbitBroker> broker) implements Contender {

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        return new Drain() {
            @Override
            public void start() {
                broker.get().call(channel -> {
                    channel.confirmSelect();
                    for (int number = 0; number < workload.messages(); number++) {
                        channel.basicPublish(
                                sink.destination(0),
                                "key",
                                MessageProperties.PERSISTENT_BASIC,
                                workload.payload(number));
                        channel.waitForConfirmsOrDie();
                    }
                    return true;
                });
            }

            @Override
            public void close() {}
        };
    }
}
