package dev.scsoutbox.internal.rabbit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.ContentHeaderPropertyWriter;
import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.BrokerRecord;
import dev.scsoutbox.store.Hold;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.support.converter.SimpleMessageConverter;

/**
 * Converts between what a channel publishes and the stored record. The record's key is the routing key, and its
 * properties are a byte of flags and then AMQP's own encoding. Text headers are kept in the record's headers instead,
 * where the codec can avoid storing them a second time for the message.
 */
final class RabbitRecords {

    static final char PROTOCOL = 'A';

    private static final int DROPS_UNROUTABLE = 1;

    /**
     * Set if the AMQP message id is the outbox's id. The id is then filled in at the send, because a replay may change
     * it.
     */
    private static final int HAS_THE_OUTBOXS_ID = 2;

    /** What comes before the properties in a content header: its weight, and the size of the body. */
    private static final int PREAMBLE = 10;

    private static final SimpleMessageConverter BODIES = new SimpleMessageConverter();

    /** The arguments of {@code basicPublish}. */
    record Publication(String exchange, String routingKey, AMQP.BasicProperties properties, byte[] body) {}

    private RabbitRecords() {}

    static BrokerRecord of(
            Publication publication, OutboxMessage message, BrokerRecord.Part value, boolean dropsUnroutable) {
        Map<String, Object> table =
                new HashMap<>(requireNonNullElse(publication.properties().getHeaders(), Map.of()));
        List<BrokerRecord.Header> texts = new ArrayList<>();
        table.entrySet()
                .removeIf(header -> header.getValue() instanceof String text
                        && texts.add(new BrokerRecord.Header(header.getKey(), text.getBytes(UTF_8))));
        AMQP.BasicProperties.Builder rest = publication.properties().builder().headers(table);
        boolean ownId =
                message.getId().toString().equals(publication.properties().getMessageId());
        if (ownId) {
            rest.messageId(null);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write((dropsUnroutable ? DROPS_UNROUTABLE : 0) | (ownId ? HAS_THE_OUTBOXS_ID : 0));
        try {
            rest.build().writePropertiesTo(new ContentHeaderPropertyWriter(new DataOutputStream(bytes)));
        } catch (IOException | IllegalArgumentException e) {
            throw SendFailure.of(Hold.Reason.REFUSED, "AMQP can't carry one of its properties or headers", e);
        }
        return new BrokerRecord(
                PROTOCOL,
                publication.exchange(),
                BrokerRecord.UNSET,
                BrokerRecord.UNSET,
                BrokerRecord.Part.of(publication.routingKey().getBytes(UTF_8)),
                value,
                texts,
                bytes.toByteArray());
    }

    /** Adds the headers of this delivery. */
    static Publication complete(Delivery delivery) {
        BrokerRecord record = delivery.record();
        byte[] stored = record.properties();
        AMQP.BasicProperties properties;
        try {
            properties = new AMQP.BasicProperties(
                    new DataInputStream(new ByteArrayInputStream(ByteBuffer.allocate(PREAMBLE + stored.length - 1)
                            .put(PREAMBLE, stored, 1, stored.length - 1)
                            .array())));
        } catch (IOException | RuntimeException e) {
            throw SendFailure.of(Hold.Reason.UNREADABLE, "Its properties can't be read", e);
        }
        Map<String, Object> table = new HashMap<>(requireNonNullElse(properties.getHeaders(), Map.of()));
        record.headers().forEach(header -> table.put(header.name(), new String(requireNonNull(header.value()), UTF_8)));
        table.put(OutboxMessage.ID_HEADER, delivery.id());
        table.put(OutboxMessage.DESTINATION_HEADER, delivery.destination());
        table.putAll(delivery.traceHeaders());
        AMQP.BasicProperties.Builder complete = properties.builder().headers(table);
        if ((stored[0] & HAS_THE_OUTBOXS_ID) != 0) {
            complete.messageId(delivery.id());
        }
        return new Publication(
                record.destination(),
                new String(requireNonNull(record.key().bytes()), UTF_8),
                complete.build(),
                record.value().late()
                        ? bodyOf(requireNonNull(record.value().object()))
                        : requireNonNull(record.value().bytes()));
    }

    static boolean dropsUnroutable(BrokerRecord record) {
        return (record.properties()[0] & DROPS_UNROUTABLE) != 0;
    }

    /** What the binder's converter makes of a payload. */
    static byte[] bodyOf(Object payload) {
        return BODIES.toMessage(payload, new MessageProperties()).getBody();
    }
}
