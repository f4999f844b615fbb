package dev.scsoutbox.internal.kafka;

import static org.apache.kafka.clients.producer.ProducerConfig.ACKS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.BATCH_SIZE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.LINGER_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION;
import static org.apache.kafka.clients.producer.ProducerConfig.RETRIES_CONFIG;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/**
 * The relay's producer settings for a binding. A default that would lose messages is replaced; a declared setting that
 * would is refused, since replacing it would hide from the user that it has no effect.
 */
final class ProducerSettings {

    private static final String KAFKA = "spring.cloud.stream.kafka.";
    private static final int BINDER_BATCH_SIZE = 16_384;

    private final KafkaBinding binding;
    private final boolean enforced;
    private final Binder environment;
    private final Map<String, String> overrides = new HashMap<>();

    ProducerSettings(KafkaBinding binding, boolean enforced) {
        this.binding = binding;
        this.enforced = enforced;
        this.environment = Binder.get(binding.output().environment());
        if (!binding.extension().isSync()) {
            firstDeclared(ofBinding("sync")).ifPresent(property -> refuse(property, "false"));
        }
        if (checkAcks() && check(ENABLE_IDEMPOTENCE_CONFIG, "false") && check(RETRIES_CONFIG, "0")) {
            overrides.put(ENABLE_IDEMPOTENCE_CONFIG, "true");
        }
        // With more requests in flight, the record behind a refused one is already on the wire when the refusal comes.
        overrides.put(MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1");
        overrides.putAll(quietReconnects(this::effective));
        // Defaults for speed. With a distant broker, a page should fit into one request and into the socket's window.
        // The retry back-off is short because a producer waits that long for a new topic's metadata.
        Map.of(
                        ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                        "8388608",
                        ProducerConfig.SEND_BUFFER_CONFIG,
                        "-1",
                        ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
                        "10")
                .forEach((setting, value) -> {
                    if (effective(setting) == null) {
                        overrides.put(setting, value);
                    }
                });
    }

    /** What to add to a client's settings so that it doesn't log several times a second for as long as an outage lasts. */
    static Map<String, String> quietReconnects(Function<String, @Nullable Object> chosen) {
        Map<String, String> settings = new HashMap<>();
        if (chosen.apply(ProducerConfig.RECONNECT_BACKOFF_MS_CONFIG) == null
                && chosen.apply(ProducerConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG) == null) {
            settings.put(ProducerConfig.RECONNECT_BACKOFF_MS_CONFIG, "500");
            settings.put(ProducerConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG, "10000");
        }
        // The client needn't bootstrap again by itself, since the relay replaces its clients after an outage.
        if (chosen.apply(CommonClientConfigs.METADATA_RECOVERY_STRATEGY_CONFIG) == null) {
            settings.put(CommonClientConfigs.METADATA_RECOVERY_STRATEGY_CONFIG, "none");
        }
        return settings;
    }

    /**
     * The whole configuration of the relay's producers, except for the batch size. It has no serializers, interceptors
     * or partitioner, because those run before a record reaches the producer.
     */
    Map<String, Object> config() {
        Map<String, Object> config = new HashMap<>(binding.producerConfig());
        config.putAll(overrides);
        config.keySet()
                .removeAll(List.of(
                        ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG,
                        ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG,
                        ProducerConfig.INTERCEPTOR_CLASSES_CONFIG,
                        ProducerConfig.PARTITIONER_CLASS_CONFIG,
                        ProducerConfig.TRANSACTIONAL_ID_CONFIG));
        if (!isChosen(LINGER_MS_CONFIG, "0", "batch-timeout")) {
            // Each page ends with a flush, so lingering adds no delay and only keeps a page from going out in small
            // pieces. The client requires that linger and request timeout together fit into the delivery timeout.
            long room = millis(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE)
                    - millis(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 30_000);
            config.put(LINGER_MS_CONFIG, String.valueOf(Math.max(0, Math.min(50, room))));
        }
        return config;
    }

    /** The batch size that the user chose, if any. */
    OptionalInt batchSize() {
        String size = effective(BATCH_SIZE_CONFIG);
        return size != null && isChosen(BATCH_SIZE_CONFIG, String.valueOf(BINDER_BATCH_SIZE), "buffer-size")
                ? OptionalInt.of(Integer.parseInt(size))
                : OptionalInt.empty();
    }

    /** Returns whether all in-sync replicas will acknowledge. */
    private boolean checkAcks() {
        String acks = effective(ACKS_CONFIG);
        if (acks == null || acks.equalsIgnoreCase("all") || acks.equals("-1")) {
            return true;
        }
        Optional<String> property =
                firstDeclared(Stream.concat(ofProducer(ACKS_CONFIG), Stream.of(KAFKA + "binder.required-acks")));
        // Up to Spring Cloud Stream 5.0.1 the default is 1.
        boolean binderDefault =
                property.isEmpty() && acks.equals(binding.binderProperties().getRequiredAcks());
        if (binderDefault) {
            overrides.put(ACKS_CONFIG, "all");
            return true;
        }
        refuse(property.orElse(byCustomizer(ACKS_CONFIG)), acks);
        return false;
    }

    /**
     * Returns true unless the setting has the {@code unsafe} value, which turns idempotence off. That value throws if
     * safe settings are enforced.
     */
    private boolean check(String setting, String unsafe) {
        if (!unsafe.equalsIgnoreCase(effective(setting))) {
            return true;
        }
        refuse(firstDeclared(ofProducer(setting)).orElse(byCustomizer(setting)), unsafe);
        return false;
    }

    private void refuse(String property, String value) {
        if (enforced) {
            throw binding.output()
                    .unacknowledged(
                            "%s is %s, and the outbox needs every in-sync replica to acknowledge each message once"
                                    .formatted(property, value),
                            "Remove " + property);
        }
    }

    private boolean isChosen(String setting, String binderDefault, String bindingProperty) {
        return !binderDefault.equals(effective(setting))
                || firstDeclared(Stream.concat(ofProducer(setting), ofBinding(bindingProperty)))
                        .isPresent();
    }

    private long millis(String setting, long byDefault) {
        String value = effective(setting);
        return value != null ? Long.parseLong(value) : byDefault;
    }

    private @Nullable String effective(String setting) {
        Object value = binding.producerConfig().get(setting);
        return value != null ? value.toString().strip() : null;
    }

    private Stream<String> ofBinding(String property) {
        return Stream.of(
                KAFKA + "bindings." + binding.output().name() + ".producer." + property,
                KAFKA + "default.producer." + property);
    }

    /** All the properties in which a producer setting can be declared, in order of precedence. */
    private Stream<String> ofProducer(String setting) {
        return Stream.concat(
                binding.producerFactory().transactionCapable()
                        ? Stream.of(KAFKA + "binder.transaction.producer.configuration." + setting)
                        : ofBinding("configuration." + setting),
                Stream.of(
                        KAFKA + "binder.producer-properties." + setting,
                        KAFKA + "binder.configuration." + setting,
                        "spring.kafka.producer.properties." + setting,
                        "spring.kafka.producer." + setting.replace('.', '-'),
                        "spring.kafka.properties." + setting));
    }

    private Optional<String> firstDeclared(Stream<String> properties) {
        return properties
                .filter(name -> environment
                        .bind(ConfigurationPropertyName.adapt(name, '.'), Bindable.of(String.class))
                        .isBound())
                .findFirst();
    }

    private static String byCustomizer(String setting) {
        return "the producer setting " + setting + " that a customizer or producer factory sets";
    }
}
