-- If missing: SCS_OUTBOX.SEQ
-- The session's time zone decides what a timestamp becomes as a datetime.
SET @scs_outbox_zone = @@time_zone, time_zone = '+00:00';
ALTER TABLE SCS_OUTBOX
    MODIFY BINDING_NAME varchar(256) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
    MODIFY CAPTURED_AT datetime(6) NOT NULL,
    MODIFY DESTINATION varchar(256) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
    MODIFY HEADERS longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
    MODIFY PAYLOAD longblob NOT NULL,
    ADD COLUMN SEQ bigint NOT NULL AUTO_INCREMENT,
    DROP PRIMARY KEY,
    ADD PRIMARY KEY (SEQ),
    ADD UNIQUE KEY BY_ID (ID);
SET time_zone = @scs_outbox_zone;

-- If missing: SCS_OUTBOX.PARKED
-- Negative positions put the pending rows first, in the order of their capture. A second run goes on after the first.
UPDATE SCS_OUTBOX pending JOIN (
    SELECT ID, ROW_NUMBER() OVER (ORDER BY CAPTURED_AT, SEQ)
        AS PLACE, (SELECT COALESCE(MAX(SEQ), -1000000000000) FROM SCS_OUTBOX WHERE SEQ < 0) AS BASE
    FROM SCS_OUTBOX WHERE SEQ > 0) ranked ON pending.ID = ranked.ID
SET pending.SEQ = ranked.BASE + CAST(ranked.PLACE AS SIGNED);
ALTER TABLE SCS_OUTBOX
    ADD COLUMN MESSAGE_SIZE bigint AS (LENGTH(HEADERS) + LENGTH(PAYLOAD)) STORED,
    ADD COLUMN PARKED bigint NOT NULL DEFAULT 0,
    ADD KEY BY_QUEUE (DESTINATION, PARKED, SEQ, MESSAGE_SIZE);
