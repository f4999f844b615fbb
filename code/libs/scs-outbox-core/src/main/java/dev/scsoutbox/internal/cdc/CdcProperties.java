package dev.scsoutbox.internal.cdc;

import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.Locale;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Publishing by Debezium on Kafka Connect.
 *
 * @param capture Whether rows are made fit for the connector, with no late serializer. The relay can still publish them.
 * @param enabled Whether to leave publishing to the connector, and only delete what it has confirmed. Implies capture.
 * @param slotName Name of the connector's replication slot, and of the outbox's publication.
 */
@ConfigurationProperties("scs-outbox.cdc")
public record CdcProperties(
        @DefaultValue("false") boolean capture,
        @DefaultValue("false") boolean enabled,
        @DefaultValue("scs_outbox") String slotName) {

    public CdcProperties {
        capture |= enabled;
        slotName = slotName.strip().toLowerCase(Locale.ROOT);
        OutboxConfigurationException.check(
                slotName.matches("[a-z0-9_]{1,63}"),
                "cdc.slot-name",
                slotName,
                "up to 63 letters, digits and underscores");
    }

    /** The failure for something that CDC can't work with. */
    public static OutboxConfigurationException unsupported(String problem, String cure) {
        return new OutboxConfigurationException(
                problem + ".", cure + ", or remove the properties under scs-outbox.cdc.");
    }

    /** The failure for a binding that CDC can't serve. */
    public static OutboxConfigurationException unsupported(OutputBinding binding, String why) {
        return unsupported(
                "CDC can't serve %s: %s".formatted(binding, why),
                "Change that, list the binding in scs-outbox.bindings.exclusions");
    }
}
