-- If missing: SCS_OUTBOX.KAFKA_RECORD
-- Only rows of format 0.1 have a KAFKA_RECORD.
ALTER TABLE SCS_OUTBOX
    ADD COLUMN TRANSACTION_ID xid8,
    ADD COLUMN KAFKA_RECORD bytea;

-- If missing: SCS_OUTBOX_CHECK()
-- Changes whenever the table's publications do, after which the connector may have missed rows.
CREATE OR REPLACE FUNCTION SCS_OUTBOX_PUB() RETURNS bytea LANGUAGE sql STABLE AS '
SELECT CAST(concat(string_agg(concat_ws(''.'', entry.oid, entry.xmin, publication.xmin), '' '' ORDER BY entry.oid)) AS bytea)
FROM pg_publication_rel entry JOIN pg_publication publication ON publication.oid = prpubid
WHERE prrelid = ''SCS_OUTBOX''::regclass';

-- The connector's snapshot. Its first row names an anchor in the log, which the stream that follows must pass.
-- The log has a commit a moment before queries see it, so it waits for the current writers.
DROP FUNCTION IF EXISTS SCS_OUTBOX_READ();
CREATE FUNCTION SCS_OUTBOX_READ() RETURNS TABLE (id varchar, destination varchar, headers text, payload bytea, kafka_record bytea)
LANGUAGE plpgsql AS '
DECLARE
    publications bytea := SCS_OUTBOX_PUB();
    problem text := SCS_OUTBOX_CHECK();
    token text := gen_random_uuid();
    anchor pg_lsn := pg_logical_emit_message(false, ''scs-outbox'', token);
    writers text[] := ARRAY(
        SELECT virtualtransaction FROM pg_locks JOIN pg_database ON pg_database.oid = database
        WHERE datname = current_database() AND relation = ''SCS_OUTBOX''::regclass AND mode = ''RowExclusiveLock'');
BEGIN
    IF problem IS NOT NULL THEN
        RETURN QUERY SELECT (''!'' || problem)::varchar, ''''::varchar, ''''::text, publications, NULL::bytea;
        RETURN;
    END IF;
    WHILE EXISTS (SELECT FROM pg_locks WHERE virtualtransaction = ANY (writers)) LOOP
        PERFORM pg_sleep(0.02);
    END LOOP;
    RETURN QUERY SELECT concat(anchor - ''0/0'', '' '', token)::varchar, ''''::varchar, ''''::text, publications, NULL::bytea;
    RETURN QUERY SELECT message.ID, message.DESTINATION, message.HEADERS, message.PAYLOAD, message.KAFKA_RECORD
    FROM SCS_OUTBOX message ORDER BY message.SEQ;
END';

-- Row-level security would hide rows from the snapshot, and the application would then delete them as published.
-- The plug-in fails with this text. Debezium would take an error for an outage, and try again in silence.
CREATE OR REPLACE FUNCTION SCS_OUTBOX_CHECK() RETURNS text LANGUAGE sql AS '
SELECT format(''Row-level security hides rows of the outbox from the connector. Nothing is lost: run ALTER ROLE %I BYPASSRLS, and restart the connector.'', current_user)
WHERE row_security_active(''SCS_OUTBOX'')';

-- The functions must find the table whoever calls them, and "$user" in a search path would mean the caller.
DO '
DECLARE
    home regnamespace := (SELECT relnamespace FROM pg_class WHERE oid = ''SCS_OUTBOX''::regclass);
    routine regprocedure;
BEGIN
    FOREACH routine IN ARRAY ARRAY[''SCS_OUTBOX_PUB()'', ''SCS_OUTBOX_READ()'', ''SCS_OUTBOX_CHECK()'']::regprocedure[] LOOP
        EXECUTE format(''ALTER FUNCTION %s SET search_path = %s'', routine, home);
    END LOOP;
END';
