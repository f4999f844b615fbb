-- If missing: scs_outbox
CREATE PUBLICATION scs_outbox FOR TABLE SCS_OUTBOX (ID, DESTINATION, HEADERS, PAYLOAD, KAFKA_RECORD) WITH (publish = 'insert');
