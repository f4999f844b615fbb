package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.Sender;

/** The way from one binding to Kafka. */
record KafkaRoute(
        KafkaBinding kafka,
        KafkaFinisher finisher,
        Partitioning provisioner,
        KafkaRecords records,
        Observers observers,
        Topics topics,
        Sender sender,
        String describe)
        implements Route {

    static KafkaRoute of(Delivery delivery) {
        return (KafkaRoute) delivery.route();
    }

    @Override
    public OutputBinding binding() {
        return kafka.output();
    }
}
