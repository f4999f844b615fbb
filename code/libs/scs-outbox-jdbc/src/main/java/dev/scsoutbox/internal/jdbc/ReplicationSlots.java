package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.cdc.CdcProperties;
import dev.scsoutbox.internal.cdc.ChangeLog;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.operations.OutboxStatus;
import java.util.HexFormat;
import java.util.Locale;

/** Each outbox's replication slot. Slots are named for the whole server, so only the default outbox's has the configured name. */
final class ReplicationSlots implements ChangeLog {

    private static final int MAX_NAME = 63;

    private final PerOutbox<ReplicationSlot> slots;

    ReplicationSlots(Outboxes outboxes, CdcProperties cdc) {
        this.slots = new PerOutbox<>(outbox -> open(outbox, cdc));
        if (cdc.capture()) {
            outboxes.each(outbox -> of(outbox.main()));
        }
    }

    ReplicationSlot of(Outbox outbox) {
        return slots.of(outbox);
    }

    @Override
    public OutboxStatus.Slot slot(Outbox outbox) {
        return of(outbox).slot();
    }

    private static ReplicationSlot open(Outbox outbox, CdcProperties cdc) {
        String name = outbox.nameOf("slot", cdc.slotName(), () -> fitted(cdc.slotName() + "_" + outbox.name()));
        SqlOutbox sql = outbox.databases(SqlOutbox.class);
        TrainingRun.otherwise(
                new CdcSchema(sql.databases(), sql.table(), new CdcProperties(cdc.capture(), cdc.enabled(), name))
                        ::preparePublication);
        return new ReplicationSlot(sql.databases(), name);
    }

    /**
     * Makes a name valid for a slot. A name that had to be changed gets a hash at its end, so that it stays distinct
     * from others.
     */
    private static String fitted(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
        return plain.equals(name) && name.length() <= MAX_NAME
                ? name
                : plain.substring(0, Math.min(plain.length(), MAX_NAME - 9)) + "_"
                        + HexFormat.of().toHexDigits(name.hashCode());
    }
}
