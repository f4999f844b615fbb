package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import java.util.List;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.modulith.events.EventExternalizationConfiguration;
import org.springframework.modulith.events.RoutingTarget;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Modulith's event externalization, which sends each event after its commit. */
final class Modulith implements LiveContender {

    /** What it stores, as JSON. */
    public record Event(String key, byte[] payload) {}

    @Override
    public Live start(Workload workload, Sink sink) {
        EventExternalizationConfiguration routing = EventExternalizationConfiguration.externalizing()
                .selectByType(Event.class)
                .mapping(Event.class, Event::payload)
                .route(
                        Event.class,
                        event -> RoutingTarget.forTarget(sink.destination(0)).andKey(event.key()))
                .build();
        Application application = new Application(
                SqlStore.on(SqlServer.POSTGRESQL),
                sink,
                List.of(
                        "scs-outbox.enabled=false",
                        "spring.datasource.hikari.maximum-pool-size=20",
                        "spring.modulith.events.jdbc.schema-initialization.enabled=true",
                        "spring.modulith.events.completion-mode=delete",
                        "spring.modulith.events.kafka.enable-json=false",
                        "spring.kafka.bootstrap-servers=" + ((Topics) sink).brokers(),
                        "spring.kafka.producer.acks=all",
                        "spring.kafka.producer.key-serializer=" + StringSerializer.class.getName(),
                        "spring.kafka.producer.value-serializer=" + ByteArraySerializer.class.getName()),
                builder -> builder.using(Technology.MODULITH)
                        .bean("routing", EventExternalizationConfiguration.class, routing));
        return new Live(
                application.bean(TransactionTemplate.class),
                number -> application.publish(
                        new Event(new String(workload.key(number), UTF_8), workload.payload(number))),
                application::close);
    }

    @Override
    public boolean keepsOrder() {
        return false;
    }
}
