-- If missing: SCS_OUTBOX_ARCHIVE
CREATE TABLE IF NOT EXISTS SCS_OUTBOX_ARCHIVE (
    ID            varchar(36)  NOT NULL PRIMARY KEY,
    ARCHIVED_AT   datetime(6)  NOT NULL,
    CAPTURED_AT   datetime(6)  NOT NULL,
    DESTINATION   varchar(256) NOT NULL,
    CONTENT_TYPE  varchar(256),
    HEADERS       longtext     NOT NULL,
    PAYLOAD       longblob     NOT NULL,
    SERIALIZATION varchar(256) NOT NULL,
    JSON_PAYLOAD  longtext,
    BINDING_NAME  varchar(256),
    SEQ           bigint,
    KEY_HASH      bigint,
    BROKER_PARTITION integer,
    BROKER_OFFSET bigint,
    KEY BY_CAPTURE (DESTINATION, CAPTURED_AT),
    KEY BY_KEY (KEY_HASH, SEQ)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
