-- If missing: SCS_OUTBOX.KAFKA_RECORD
ALTER TABLE SCS_OUTBOX
    ADD COLUMN TRANSACTION_ID xid8,
    ADD COLUMN KAFKA_RECORD bytea;

-- If missing: SCS_OUTBOX_PUB()
-- Changes whenever the table's publications do, after which the connector may have missed rows.
CREATE FUNCTION SCS_OUTBOX_PUB() RETURNS bytea LANGUAGE sql STABLE SET search_path FROM CURRENT AS '
SELECT CAST(concat(string_agg(concat_ws(''.'', entry.oid, entry.xmin, publication.xmin), '' '' ORDER BY entry.oid)) AS bytea)
FROM pg_publication_rel entry JOIN pg_publication publication ON publication.oid = prpubid
WHERE prrelid = ''SCS_OUTBOX''::regclass';

-- If missing: SCS_OUTBOX_READ()
-- The connector's snapshot. Its first row names an anchor in the log, which the stream that follows must pass.
-- The log has a commit a moment before queries see it, so it waits for the current writers.
CREATE FUNCTION SCS_OUTBOX_READ() RETURNS TABLE (id varchar, payload bytea, kafka_record bytea)
LANGUAGE plpgsql SET search_path FROM CURRENT AS '
DECLARE
    publications bytea := SCS_OUTBOX_PUB();
    anchor pg_lsn := pg_logical_emit_message(false, ''scs-outbox'', ''anchor'');
    writers text[] := ARRAY(
        SELECT virtualtransaction FROM pg_locks JOIN pg_database ON pg_database.oid = database
        WHERE datname = current_database() AND relation = ''SCS_OUTBOX''::regclass AND mode = ''RowExclusiveLock'');
BEGIN
    WHILE EXISTS (SELECT FROM pg_locks WHERE virtualtransaction = ANY (writers)) LOOP
        PERFORM pg_sleep(0.02);
    END LOOP;
    RETURN QUERY SELECT (anchor - ''0/0'')::varchar, publications, ''''::bytea;
    RETURN QUERY SELECT message.ID, message.PAYLOAD, message.KAFKA_RECORD FROM SCS_OUTBOX message ORDER BY message.SEQ;
END';
