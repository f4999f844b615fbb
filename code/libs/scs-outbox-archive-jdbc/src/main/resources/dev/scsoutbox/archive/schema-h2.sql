-- If missing: SCS_OUTBOX_ARCHIVE
CREATE TABLE IF NOT EXISTS SCS_OUTBOX_ARCHIVE (
    ID            varchar(36)  NOT NULL PRIMARY KEY,
    ARCHIVED_AT   timestamp with time zone NOT NULL,
    CAPTURED_AT   timestamp with time zone NOT NULL,
    DESTINATION   varchar(256) NOT NULL,
    CONTENT_TYPE  varchar(256),
    HEADERS       varchar      NOT NULL,
    PAYLOAD       varbinary    NOT NULL,
    SERIALIZATION varchar(256) NOT NULL,
    JSON_PAYLOAD  varchar,
    BINDING_NAME  varchar(256),
    SEQ           bigint,
    KEY_HASH      bigint,
    BROKER_PARTITION integer,
    BROKER_OFFSET bigint,
    UNIQUE (DESTINATION, CAPTURED_AT, ID),
    UNIQUE (KEY_HASH, SEQ, ID)
);
