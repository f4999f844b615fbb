package dev.scsoutbox.internal.config;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.serialization.AvroSupport;
import dev.scsoutbox.serialization.AvroSerialization;
import dev.scsoutbox.serialization.JavaSerialization;
import dev.scsoutbox.serialization.JsonSerialization;
import dev.scsoutbox.serialization.SerializationEngine;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The built-in serialization engines that this application's class path allows. */
final class BuiltInEngines {

    private final Map<OutboxProperties.Engine, SerializationEngine> engines =
            new EnumMap<>(OutboxProperties.Engine.class);

    BuiltInEngines(List<String> trustedPackages) {
        engines.put(OutboxProperties.Engine.JAVA, new JavaSerialization(trustedPackages));
        engines.put(OutboxProperties.Engine.JSON, new JsonSerialization(trustedPackages));
        if (AvroSupport.isPresent()) {
            engines.put(OutboxProperties.Engine.AVRO, new AvroSerialization());
        }
    }

    Stream<SerializationEngine> all() {
        return engines.values().stream();
    }

    SerializationEngine get(OutboxProperties.Engine name) {
        SerializationEngine engine = engines.get(name);
        if (engine == null) {
            throw new OutboxConfigurationException(
                    "scs-outbox.serialization.engine is avro, but Avro is not on the class path.",
                    "Add the dependency org.apache.avro:avro, or choose another engine.");
        }
        return engine;
    }
}
