package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNullElseGet;

import dev.scsoutbox.internal.errors.ErrorText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.LogFactory;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;
import org.springframework.beans.BeanUtils;

/**
 * A binding's {@code ProducerInterceptor}s. Their {@code onSend} runs at capture, on the caller's thread as in a direct
 * send, and their {@code onAcknowledgement} runs in the relay. As in Kafka's producer, an interceptor that throws is
 * logged and skipped.
 */
final class Interceptors implements AutoCloseable {

    private final List<ProducerInterceptor<Object, Object>> all = new ArrayList<>();
    private final AtomicBoolean warned = new AtomicBoolean();

    @SuppressWarnings("unchecked") // They are written for the binding's keys and values.
    Interceptors(Map<String, Object> producerConfig) {
        Map<String, Object> config = new HashMap<>(producerConfig);
        config.putIfAbsent(ProducerConfig.CLIENT_ID_CONFIG, "scs-outbox");
        String property = ProducerConfig.INTERCEPTOR_CLASSES_CONFIG;
        for (Object entry :
                (List<?>) ConfigDef.parseType(property, config.getOrDefault(property, ""), ConfigDef.Type.LIST)) {
            var interceptor = (ProducerInterceptor<Object, Object>)
                    BeanUtils.instantiateClass((Class<?>) ConfigDef.parseType(property, entry, ConfigDef.Type.CLASS));
            interceptor.configure(config);
            all.add(interceptor);
        }
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    ProducerRecord<Object, Object> onSend(ProducerRecord<Object, Object> record) {
        ProducerRecord<Object, Object> current = record;
        for (ProducerInterceptor<Object, Object> interceptor : all) {
            try {
                current = interceptor.onSend(current);
            } catch (RuntimeException e) {
                warn(e);
            }
        }
        return current;
    }

    void onAcknowledgement(Outcome outcome) {
        RecordMetadata metadata = requireNonNullElseGet(
                outcome.metadata(),
                () -> new RecordMetadata(
                        new TopicPartition(outcome.record().topic(), RecordMetadata.UNKNOWN_PARTITION),
                        -1,
                        -1,
                        -1,
                        -1,
                        -1));
        for (ProducerInterceptor<Object, Object> interceptor : all) {
            try {
                interceptor.onAcknowledgement(
                        metadata, outcome.error(), outcome.record().headers());
            } catch (RuntimeException e) {
                warn(e);
            }
        }
    }

    @Override
    public void close() {
        all.forEach(ProducerInterceptor::close);
    }

    private void warn(RuntimeException error) {
        if (!warned.getAndSet(true)) {
            LogFactory.getLog(Interceptors.class)
                    .warn("A ProducerInterceptor threw, and was passed over. This is logged once: "
                            + ErrorText.of(error));
        }
    }
}
