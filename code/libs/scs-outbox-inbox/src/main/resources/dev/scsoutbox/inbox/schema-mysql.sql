-- If missing: SCS_INBOX
-- ID is binary, because a text column would ignore trailing spaces.
CREATE TABLE IF NOT EXISTS SCS_INBOX (
    CONSUMER varchar(256) NOT NULL,
    DESTINATION varchar(256) NOT NULL,
    ID varbinary(128) NOT NULL,
    RECEIVED_AT datetime(6) NOT NULL,
    PRIMARY KEY (CONSUMER, DESTINATION, ID),
    KEY BY_TIME (RECEIVED_AT)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
