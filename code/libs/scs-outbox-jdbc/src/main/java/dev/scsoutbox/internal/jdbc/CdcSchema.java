package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.cdc.CdcProperties;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.List;

/** Gives the outbox what CDC needs, and makes sure that the slot's name can't mean anyone else's slot. */
record CdcSchema(Database database, SchemaInitializer schema, TableName table, CdcProperties cdc) {

    CdcSchema(SqlDatabases databases, TableName table, CdcProperties cdc) {
        this(databases.application(), databases.schema(), table, cdc);
    }

    /** PostgreSQL 15, the first version whose publications can have column lists. */
    private static final int MIN_VERSION = 150_000;

    void prepareTable() {
        if (!(database.dialect() instanceof PostgresDialect)
                || Integer.parseInt(setting("server_version_num")) < MIN_VERSION) {
            throw CdcProperties.unsupported("The outbox is not in PostgreSQL 15 or later", "Move it there");
        }
        String level = setting("wal_level");
        if (cdc.enabled() && !level.equals("logical")) {
            throw CdcProperties.unsupported(
                    "PostgreSQL's wal_level is " + level + ", so no connector can read its log",
                    "Run ALTER SYSTEM SET wal_level = logical and restart the server");
        }
        schema.apply(List.of("dev/scsoutbox/jdbc/cdc"), SqlOutbox.DEFAULT_TABLE, table);
    }

    void preparePublication() {
        // Rows are deleted when the slot confirms them. A slot that serves another table would confirm rows that were
        // never published, and they would all be lost.
        if (!hasPublication() && exists("pg_replication_slots WHERE slot_name = ?", cdc.slotName())) {
            throw taken("a replication slot that is older than the outbox's publication");
        }

        schema.apply(
                schema.steps(List.of("dev/scsoutbox/jdbc/publication"), SqlOutbox.DEFAULT_TABLE, table).stream()
                        .map(step -> new SchemaStep(
                                "publication " + cdc.slotName(),
                                null,
                                step.sql()
                                        .replace("PUBLICATION scs_outbox ", "PUBLICATION \"" + cdc.slotName() + "\" ")))
                        .toList(),
                step -> !hasPublication());
        if (!exists(
                "pg_publication p JOIN pg_publication_rel ON prpubid = p.oid WHERE pubname = ? AND prrelid = CAST(? AS regclass) AND pubinsert AND prqual IS NULL",
                cdc.slotName(),
                table.toString())) {
            throw taken("a publication that lacks the inserts of " + table);
        }
        // Format 0.1 published fewer columns. A running connector stops at this change, before anything is deleted.
        schema.apply(
                List.of(new SchemaStep(
                        "publication " + cdc.slotName(),
                        "HEADERS",
                        "ALTER PUBLICATION \"%s\" SET TABLE %s (ID, DESTINATION, HEADERS, PAYLOAD, KAFKA_RECORD);"
                                .formatted(cdc.slotName(), table))),
                step -> exists(
                        "pg_publication p JOIN pg_publication_rel ON prpubid = p.oid JOIN pg_attribute ON attrelid = prrelid WHERE pubname = ? AND prrelid = CAST(? AS regclass) AND attname = 'headers' AND attnum <> ALL (CAST(prattrs AS int2[]))",
                        cdc.slotName(),
                        table.toString()));
    }

    private boolean hasPublication() {
        return exists("pg_publication WHERE pubname = ?", cdc.slotName());
    }

    private boolean exists(String rows, Object... parameters) {
        return !database.jdbc()
                .queryForList("SELECT 1 FROM " + rows, parameters)
                .isEmpty();
    }

    private String setting(String name) {
        return requireNonNull(database.jdbc().queryForObject("SELECT current_setting(?)", String.class, name));
    }

    private OutboxConfigurationException taken(String owner) {
        return new OutboxConfigurationException(
                "scs-outbox.cdc.slot-name is %s, which is the name of %s.".formatted(cdc.slotName(), owner),
                "Choose a name that nothing else on this server has, and use it as the connector's slot.name and publication.name.");
    }
}
