package dev.scsoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Leeway;
import dev.scsoutbox.internal.codec.BrokerRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.util.function.SingletonSupplier;

/** Serializes one producer's records. Serializers run at capture, except for the late ones, which run in the relay. */
final class KafkaRecords {

    static final char PROTOCOL = 'K';

    /** The values of a record's {@code properties}, which say how to choose a partition if the record names none. */
    private static final byte[] BY_KEY = {};

    private static final byte[] IGNORING_THE_KEY = {1};
    private static final byte[] BY_PARTITIONER = {2};

    private final Interceptors interceptors;
    private final PartSerializer keys;
    private final PartSerializer values;
    private final RecordLimits limits;
    private final Optional<Class<?>> partitionerClass;
    private final @Nullable Supplier<Partitioner> partitioner;
    private final byte[] placement;

    KafkaRecords(
            ProducerFactory<?, ?> factory,
            RecordLimits limits,
            Interceptors interceptors,
            List<String> lateSerializers) {
        Map<String, Object> config = factory.getConfigurationProperties();
        this.interceptors = interceptors;
        this.keys = new PartSerializer(factory, true, lateSerializers);
        this.values = new PartSerializer(factory, false, lateSerializers);
        this.limits = limits;
        this.partitionerClass = KafkaBinding.partitionerClass(config);
        this.partitioner = partitionerClass
                .map(type -> SingletonSupplier.of(() -> {
                    Partitioner created = (Partitioner) BeanUtils.instantiateClass(type);
                    created.configure(config);
                    return created;
                }))
                .orElse(null);
        this.placement =
                partitioner != null ? BY_PARTITIONER : KafkaBinding.ignoresKeys(config) ? IGNORING_THE_KEY : BY_KEY;
    }

    BrokerRecord finish(ProducerRecord<Object, Object> sent, Leeway leeway) {
        ProducerRecord<Object, Object> built = interceptors.onSend(sent);
        String topic = built.topic();
        RecordLimits.checkTopic(topic);
        boolean forPartitioner = partitioner != null && built.partition() == null;
        Headers headers = built.headers();
        BrokerRecord.Part key = part(keys, built.key(), leeway.defers() && keys.isLate(), forPartitioner, built);
        Object object = built.value();
        BrokerRecord.Part value = part(
                values,
                object,
                leeway.defers()
                        && (values.isLate()
                                || (object != null && leeway.engineWants().test(object))),
                forPartitioner,
                built);
        List<BrokerRecord.Header> wire = new ArrayList<>();
        for (Header header : headers) {
            wire.add(new BrokerRecord.Header(header.key(), header.value()));
        }
        BrokerRecord record = new BrokerRecord(
                PROTOCOL,
                topic,
                requireNonNullElse(built.partition(), BrokerRecord.UNSET),
                requireNonNullElse(built.timestamp(), (long) BrokerRecord.UNSET),
                key,
                value,
                wire,
                built.partition() == null ? placement : BY_KEY);
        limits.checkSize(record);
        return record;
    }

    /** The classes that the relay will still run for this record. */
    List<String> needs(BrokerRecord record) {
        List<String> needs = new ArrayList<>();
        if (record.key().late()) {
            needs.add(keys.asNeed());
        }
        if (record.value().late()) {
            needs.add(values.asNeed());
        }
        if (Arrays.equals(record.properties(), BY_PARTITIONER)) {
            partitionerClass.ifPresent(type -> needs.add("the partitioner " + type.getName()));
        }
        return needs;
    }

    boolean fits(BrokerRecord record) {
        return limits.fits(record);
    }

    boolean hasPartitioner() {
        return partitioner != null;
    }

    /** Runs what was left to the relay, and adds the headers of this delivery. */
    ProducerRecord<byte[], byte[]> complete(Delivery delivery, Partitions partitions) {
        BrokerRecord record = delivery.record();
        String topic = record.destination();
        Headers headers = new RecordHeaders();
        for (BrokerRecord.Header header : record.headers()) {
            headers.add(header.name(), header.value());
        }
        byte[] key = record.key().late()
                ? keys.serialize(topic, headers, record.key().object())
                : record.key().bytes();
        byte[] value = record.value().late()
                ? values.serialize(topic, headers, record.value().object())
                : record.value().bytes();
        headers.add(OutboxMessage.ID_HEADER, delivery.id().getBytes(UTF_8))
                .add(OutboxMessage.DESTINATION_HEADER, delivery.destination().getBytes(UTF_8));
        delivery.traceHeaders().forEach((name, text) -> headers.add(name, text.getBytes(UTF_8)));

        int partition;
        if (record.partition() != BrokerRecord.UNSET) {
            partition = record.partition();
        } else if (partitioner != null && Arrays.equals(record.properties(), BY_PARTITIONER)) {
            partition = partitioner
                    .get()
                    .partition(
                            topic,
                            objectOf(record.key()),
                            key,
                            objectOf(record.value()),
                            value,
                            partitions.asCluster());
        } else {
            partition = partitions.choose(
                    Arrays.equals(record.properties(), IGNORING_THE_KEY) ? null : key, delivery.position());
        }
        return new ProducerRecord<>(
                topic,
                partitions.require(partition, delivery),
                record.timestamp() != BrokerRecord.UNSET ? record.timestamp() : null,
                key,
                value,
                headers);
    }

    private static BrokerRecord.Part part(
            PartSerializer serializer,
            @Nullable Object object,
            boolean late,
            boolean forPartitioner,
            ProducerRecord<?, ?> record) {
        if (late && object != null) {
            return BrokerRecord.Part.late(object);
        }
        return new BrokerRecord.Part(
                serializer.serialize(record.topic(), record.headers(), object),
                forPartitioner && !(object instanceof byte[]) ? object : null,
                false);
    }

    private static @Nullable Object objectOf(BrokerRecord.Part part) {
        return part.object() != null ? part.object() : part.bytes();
    }
}
