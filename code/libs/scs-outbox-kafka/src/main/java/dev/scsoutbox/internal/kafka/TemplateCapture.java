package dev.scsoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Finisher;
import dev.scsoutbox.internal.binder.Leeway;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.capture.MessageWriter;
import dev.scsoutbox.internal.codec.BrokerRecord;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.store.Appointment;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.kafka.KafkaException;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.KafkaNull;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.GenericMessage;

/** Finishes a template's records with the serializers and interceptors of the application's producer factory, and stores them for a Kafka binder's cluster. */
final class TemplateCapture {

    private static final String DEFAULT_SERVERS = "localhost:9092";

    private final KafkaRoute route;
    private final KafkaRecords records;
    private final MessageWriter writer;

    TemplateCapture(Route route, @Nullable ProducerFactory<?, ?> factory, MessageWriter writer) {
        if (factory == null) {
            throw unfit(
                    "has no single ProducerFactory bean to take its serializers from",
                    "Define one, or make one the primary");
        }
        if (!(route instanceof KafkaRoute toKafka)) {
            throw unfit(
                    "would send through the binder " + route.binding().binderName() + ", which is not Kafka's",
                    "Set scs-outbox.kafka.template-binder");
        }
        Map<String, Object> config = factory.getConfigurationProperties();
        Set<?> own = Set.copyOf(BootstrapServers.of(config).addresses());
        if (!own.equals(Set.copyOf(BootstrapServers.of(Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, DEFAULT_SERVERS))
                        .addresses()))
                && Collections.disjoint(own, toKafka.kafka().bootstrapServers().addresses())) {
            throw unfit(
                    "has a ProducerFactory with other brokers than the binder "
                            + route.binding().binderName() + ", whose cluster would get its records",
                    "Give both the same, or set scs-outbox.kafka.template-binder");
        }
        this.route = toKafka;
        this.records =
                new KafkaRecords(factory, new RecordLimits(toKafka.kafka()), new Interceptors(config), List.of());
        this.writer = writer;
        if (records.hasPartitioner()) {
            throw unfit(
                    "has a ProducerFactory with a custom partitioner, which can't run without the broker",
                    "Give each record its partition, or send through a binding that has the partitioner");
        }
    }

    void store(ProducerRecord<Object, Object> record) {
        Map<String, Object> headers = new HashMap<>();
        for (Header header : record.headers()) {
            if (header.value() != null) {
                headers.put(
                        header.key(),
                        Appointment.isHeader(header.key()) ? new String(header.value(), UTF_8) : header.value());
            }
        }
        headers.compute(KafkaHeaders.KEY, (name, any) -> record.key());
        try {
            writer.write(
                    route,
                    new OneRecord(record),
                    new GenericMessage<>(requireNonNullElse(record.value(), KafkaNull.INSTANCE), headers));
        } catch (RuntimeException e) {
            throw new KafkaException(
                    "The outbox did not store the record for %s. %s"
                            .formatted(LogFormatUtils.formatValue(record.topic(), -1, true), e.getMessage()),
                    e);
        }
    }

    private static OutboxConfigurationException unfit(String problem, String cure) {
        return new OutboxConfigurationException(OutboxKafkaTemplate.NAME + " " + problem + ".", cure + ".");
    }

    private final class OneRecord implements Finisher {

        private final ProducerRecord<Object, Object> record;

        OneRecord(ProducerRecord<Object, Object> record) {
            this.record = record;
        }

        @Override
        public Optional<String> chosenDestination(Message<?> message) {
            return Optional.of(record.topic());
        }

        /**
         * Serializes everything now. Nothing can be late, because the relay has only the binder's serializers, not the
         * template's.
         */
        @Override
        public BrokerRecord finish(OutboxMessage message, Leeway leeway) {
            List<Header> headers = Stream.of(record.headers().toArray())
                    .filter(header -> isKept(header, message))
                    .toList();
            return records.finish(
                    new ProducerRecord<>(
                            record.topic(),
                            record.partition(),
                            record.timestamp(),
                            record.key(),
                            record.value(),
                            headers),
                    Leeway.NONE);
        }

        @Override
        public List<String> needs(BrokerRecord finished) {
            return route.finisher().needs(finished);
        }

        @Override
        public boolean needsNoRelay(BrokerRecord finished) {
            return route.finisher().needsNoRelay(finished);
        }

        /**
         * Whether a record's header is stored. Those that capture has removed from the message are not: the outbox's
         * own headers, and trace headers that it replaces.
         */
        private static boolean isKept(Header header, OutboxMessage message) {
            return header.value() == null
                    || header.key().equals(KafkaHeaders.KEY)
                    || message.getHeaders().containsKey(header.key());
        }
    }
}
