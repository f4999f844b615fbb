package dev.scsoutbox.internal.config;

import static dev.scsoutbox.internal.errors.OutboxConfigurationException.check;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.ConstructorBinding;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/**
 * The settings of capture.
 *
 * @param enabled Whether to use the outbox. If false, every message is sent directly.
 * @param owner Name of the application that the outbox belongs to. If not set, spring.application.name.
 * @param maxMessageSize Largest message accepted, payload and headers together.
 * @param insertAt When a message is inserted. Use send if savepoints are made where the outbox can't see them.
 * @param bindings Which bindings the outbox covers.
 * @param serialization How payloads other than bytes are stored.
 *
 */
@ConfigurationProperties("scs-outbox")
public record OutboxProperties(
        boolean enabled,
        @Nullable String owner,
        DataSize maxMessageSize,
        InsertAt insertAt,
        Bindings bindings,
        Serialization serialization) {

    private static final String MAX_MESSAGE_SIZE = "15MB";

    @ConstructorBinding
    OutboxProperties(
            @DefaultValue("true") boolean enabled,
            @Nullable String owner,
            @DefaultValue(MAX_MESSAGE_SIZE) String maxMessageSize,
            @DefaultValue("commit") InsertAt insertAt,
            @DefaultValue Bindings bindings,
            @DefaultValue Serialization serialization) {
        this(
                enabled,
                StringUtils.hasText(owner) ? owner.strip() : null,
                Amounts.size("max-message-size", maxMessageSize, MAX_MESSAGE_SIZE),
                insertAt,
                bindings,
                serialization);
    }

    public OutboxProperties {
        check(maxMessageSize.toBytes() > 0, "max-message-size", maxMessageSize, "a positive size, such as 15MB");
    }

    /** Whether Spring Cloud Context, which is optional, reports a changed environment by this event. */
    public static boolean isRefresh(Class<?> event) {
        return event.getName().equals("org.springframework.cloud.context.environment.EnvironmentChangeEvent");
    }

    /** Drops the spaces and empty entries that hand-written lists have. */
    public static List<String> tidy(List<String> entries) {
        return entries.stream().map(String::strip).filter(StringUtils::hasText).toList();
    }

    /**
     * Which bindings the outbox covers.
     *
     * @param inclusions Bindings to capture, as names or as "regex:" and a pattern. If empty, all are captured.
     * @param exclusions Bindings to send directly, as names or as "regex:" and a pattern. Wins over the inclusions.
     * @param enforceProducerSync Whether to refuse binders and settings that don't wait for the broker's
     *     acknowledgement.
     * @param synchronousBinders Names or types of other binders whose send returns only after the broker's
     *     acknowledgement.
     */
    public record Bindings(
            @DefaultValue List<String> inclusions,
            @DefaultValue List<String> exclusions,
            @DefaultValue("true") boolean enforceProducerSync,
            @DefaultValue List<String> synchronousBinders) {

        public Bindings {
            inclusions = tidy(inclusions);
            exclusions = tidy(exclusions);
            synchronousBinders = tidy(synchronousBinders);
        }
    }

    /**
     * How payloads other than bytes are stored.
     *
     * @param engine Engine for new messages. A SerializationEngine bean wins.
     * @param trustedPackages Packages whose classes may be stored, besides the application's own. Subpackages are
     *     included.
     */
    public record Serialization(
            @DefaultValue("java") Engine engine,
            @DefaultValue List<String> trustedPackages) {

        public Serialization {
            trustedPackages = tidy(trustedPackages).stream()
                    .map(name -> name.replaceFirst("\\.\\**$", ""))
                    .toList();
            for (String name : trustedPackages) {
                check(
                        name.matches("[\\p{javaJavaIdentifierPart}.]+"),
                        "serialization.trusted-packages",
                        name,
                        "package names, such as com.example.events");
            }
        }
    }

    /** When a message is inserted. */
    public enum InsertAt {
        COMMIT,
        SEND
    }

    /** The built-in serialization engines. */
    public enum Engine {
        JAVA,
        JSON,
        AVRO
    }
}
