package dev.scsoutbox.internal.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.serialization.AvroSupport;
import dev.scsoutbox.publish.archive.json.JsonMapper;
import dev.scsoutbox.serialization.AvroSerialization;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.ObjectMapper;

/** Finds a payload's JSON form: by one of the application's mappers, or else a built-in one. */
final class JsonForms {

    private static final Log logger = LogFactory.getLog(JsonForms.class);
    private static final ObjectMapper JACKSON = new ObjectMapper();

    /** Matches every escape, so that an escaped backslash is not taken for the start of another. */
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u0000|.)");

    private static final String KAFKA_NULL = "org.springframework.kafka.support.KafkaNull";

    private final Map<Class<?>, JsonMapper<Object>> mappers = new LinkedHashMap<>();

    /** Reads each mapper's type from its bean's declaration, since a lambda doesn't know it. */
    @SuppressWarnings("unchecked") // A mapper is given only instances of its type.
    JsonForms(ConfigurableListableBeanFactory beans) {
        for (String name : beans.getBeanNamesForType(JsonMapper.class)) {
            JsonMapper<Object> mapper = beans.getBean(name, JsonMapper.class);
            ResolvableType declared = beans.containsBeanDefinition(name)
                    ? beans.getMergedBeanDefinition(name).getResolvableType()
                    : ResolvableType.NONE;
            Class<?> actual = ResolvableType.forInstance(mapper)
                    .as(JsonMapper.class)
                    .getGeneric()
                    .toClass();
            mappers.putIfAbsent(declared.as(JsonMapper.class).getGeneric().resolve(actual), mapper);
        }
    }

    @Nullable
    String of(OutboxMessage message) {
        Object payload = message.getPayload();
        try {
            String json = mapperFor(payload.getClass()).writeValueAsString(payload);
            return json != null && isJson(json) ? withoutNul(json) : null;
        } catch (RuntimeException | StackOverflowError e) {
            logger.debug("Message %s has no JSON form: %s"
                    .formatted(message.getId(), e.getClass().getName()));
            return null;
        }
    }

    private JsonMapper<Object> mapperFor(Class<?> type) {
        return mappers.keySet().stream()
                .filter(candidate -> candidate.isAssignableFrom(type))
                .reduce((closest, other) -> closest.isAssignableFrom(other) ? other : closest)
                .map(mappers::get)
                .orElse(JsonForms::builtIn);
    }

    private static @Nullable String builtIn(Object payload) {
        if (payload instanceof byte[] bytes) {
            return new String(bytes, UTF_8);
        }
        if (payload instanceof String text && isJson(text)) {
            return text;
        }
        if (payload.getClass().getName().equals(KAFKA_NULL)) {
            return null;
        }
        return AvroSupport.isRecord(payload.getClass())
                ? AvroSerialization.toJson(payload)
                : JACKSON.writeValueAsString(payload);
    }

    private static boolean isJson(String text) {
        try (JsonParser parser = JACKSON.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (JacksonException e) {
            return false;
        }
    }

    /** PostgreSQL refuses NUL anywhere in JSON, and MongoDB in keys. */
    private static String withoutNul(String json) {
        return json.contains("u0000")
                ? ESCAPE.matcher(json).replaceAll(escape -> escape.group(1).length() > 1 ? "\uFFFD" : "$0")
                : json;
    }
}
