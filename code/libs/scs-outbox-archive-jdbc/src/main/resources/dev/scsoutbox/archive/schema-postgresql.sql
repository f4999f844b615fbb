-- If missing: SCS_OUTBOX_ARCHIVE
CREATE TABLE IF NOT EXISTS SCS_OUTBOX_ARCHIVE (
    ID            varchar(36)  COLLATE "C" NOT NULL PRIMARY KEY,
    ARCHIVED_AT   timestamptz  NOT NULL,
    CAPTURED_AT   timestamptz  NOT NULL,
    DESTINATION   varchar(256) COLLATE "C" NOT NULL,
    CONTENT_TYPE  varchar(256),
    HEADERS       text         NOT NULL,
    PAYLOAD       bytea        NOT NULL,
    SERIALIZATION varchar(256) NOT NULL,
    JSON_PAYLOAD  jsonb,
    BINDING_NAME  varchar(256),
    SEQ           bigint
);
CREATE INDEX ON SCS_OUTBOX_ARCHIVE (DESTINATION, CAPTURED_AT);
