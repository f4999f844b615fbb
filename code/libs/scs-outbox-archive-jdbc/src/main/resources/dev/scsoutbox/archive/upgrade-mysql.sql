-- If missing: SCS_OUTBOX_ARCHIVE.SEQ
-- The session's time zone decides what a timestamp becomes as a datetime.
SET @scs_outbox_zone = @@time_zone, time_zone = '+00:00';
ALTER TABLE SCS_OUTBOX_ARCHIVE
    MODIFY ARCHIVED_AT datetime(6) NOT NULL,
    MODIFY CAPTURED_AT datetime(6) NOT NULL,
    MODIFY DESTINATION varchar(256) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
    MODIFY CONTENT_TYPE varchar(256) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
    MODIFY HEADERS longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
    MODIFY PAYLOAD longblob NOT NULL,
    MODIFY JSON_PAYLOAD longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
    ADD COLUMN BINDING_NAME varchar(256) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
    ADD COLUMN SEQ bigint,
    ADD KEY BY_CAPTURE (DESTINATION, CAPTURED_AT);
SET time_zone = @scs_outbox_zone;

-- If missing: SCS_OUTBOX_ARCHIVE.KEY_HASH
ALTER TABLE SCS_OUTBOX_ARCHIVE
    ADD COLUMN KEY_HASH bigint,
    ADD COLUMN BROKER_PARTITION integer,
    ADD COLUMN BROKER_OFFSET bigint,
    ADD KEY BY_KEY (KEY_HASH, SEQ);
