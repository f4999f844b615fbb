package dev.scsoutbox.serialization;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.scsoutbox.internal.serialization.AvroSupport;
import dev.scsoutbox.internal.serialization.CodecException;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.ClassUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.type.TypeFactory;

/**
 * JSON, written by a private Jackson mapper that honours Jackson's annotations. A value has its class beside it wherever
 * the declared type doesn't settle that, and only JDK value types and classes in trusted packages are accepted there.
 */
public final class JsonSerialization implements SerializationEngine {

    /** The limit on JSON nesting. A value that is stored with its class name uses two levels. */
    private static final int MAX_DEPTH = 100;

    private final JsonMapper mapper;

    /** Trusts these packages and their subpackages, and loads classes with the thread's context class loader. */
    public JsonSerialization(Collection<String> trustedPackages) {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .build())
                .build();
        ClassLoader classLoader = ClassUtils.getDefaultClassLoader();
        this.mapper = JsonMapper.builder(factory)
                .typeFactory(TypeFactory.createDefaultInstance().withClassLoader(classLoader))
                .activateDefaultTyping(
                        new Validator(new TrustedTypes(trustedPackages), classLoader),
                        DefaultTyping.NON_FINAL_AND_ENUMS)
                // Store fields and not getters: a field without a getter must survive, and a computed value must not be
                // stored.
                .changeDefaultVisibility(visibility -> visibility
                        .withFieldVisibility(JsonAutoDetect.Visibility.ANY)
                        .withGetterVisibility(JsonAutoDetect.Visibility.NONE)
                        .withIsGetterVisibility(JsonAutoDetect.Visibility.NONE))
                .annotationIntrospector(new KeepingEveryValue())
                .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .build();
    }

    @Override
    public boolean supports(Object value) {
        return !AvroSupport.isRecord(value.getClass()) && !StoredProtobuf.isMessage(value.getClass());
    }

    @Override
    public byte[] serialize(Object value) {
        return explained(() -> mapper.writerFor(Object.class).writeValueAsBytes(value));
    }

    @Override
    public Object deserialize(byte[] bytes) {
        return explained(() -> mapper.readValue(bytes, Object.class));
    }

    private static <T> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (JacksonException e) {
            Throwable root = NestedExceptionUtils.getMostSpecificCause(e);
            if (root instanceof CodecException refusal) {
                throw refusal;
            }
            if (root instanceof StreamConstraintsException) {
                throw new CodecException("it is nested more than " + MAX_DEPTH
                        + " levels deep, or has an oversized number or name. Flatten it");
            }
            throw CodecException.of("Jackson can't map it. Give its class a constructor that Jackson can use", e);
        }
    }

    /**
     * Ignores the annotations that leave values out of a class's JSON. The producer's serializer must later see the
     * whole object.
     */
    private static final class KeepingEveryValue extends JacksonAnnotationIntrospector {
        @Override
        public JsonProperty.@Nullable Access findPropertyAccess(MapperConfig<?> config, Annotated member) {
            return null;
        }

        @Override
        public JsonInclude.Value findPropertyInclusion(MapperConfig<?> config, Annotated member) {
            return JsonInclude.Value.empty();
        }
    }

    private static final class Validator extends PolymorphicTypeValidator.Base {

        private final TrustedTypes trusted;
        private final @Nullable ClassLoader classLoader;

        Validator(TrustedTypes trusted, @Nullable ClassLoader classLoader) {
            this.trusted = trusted;
            this.classLoader = classLoader;
        }

        /** Checks the class before Jackson looks it up, because Jackson's lookup would run its static initializer. */
        @Override
        public PolymorphicTypeValidator.Validity validateSubClassName(
                DatabindContext context, JavaType base, String name) {
            if (!ClassUtils.isPresent(name, classLoader)) {
                throw new CodecException("its class is not on the class path");
            }
            require(ClassUtils.resolveClassName(name, classLoader));
            return PolymorphicTypeValidator.Validity.INDETERMINATE;
        }

        @Override
        public PolymorphicTypeValidator.Validity validateSubType(
                DatabindContext context, JavaType base, JavaType type) {
            require(type.getRawClass());
            for (JavaType argument : type.getBindings().getTypeParameters()) {
                if (!base.getBindings().getTypeParameters().contains(argument)) {
                    validateSubType(context, base, argument);
                }
            }
            return PolymorphicTypeValidator.Validity.ALLOWED;
        }

        private void require(Class<?> type) {
            if (!trusted.contains(type)) {
                throw TrustedTypes.refusal(type);
            }
        }
    }
}
