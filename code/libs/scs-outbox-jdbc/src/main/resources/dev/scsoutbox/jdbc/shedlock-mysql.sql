-- If missing: shedlock
CREATE TABLE IF NOT EXISTS shedlock (
    name varchar(64) NOT NULL PRIMARY KEY,
    lock_until datetime(3) NOT NULL,
    locked_at datetime(3) NOT NULL,
    locked_by varchar(255) NOT NULL
) ENGINE = InnoDB;
