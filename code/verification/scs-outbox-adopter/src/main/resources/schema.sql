CREATE TABLE orders (id varchar(36) PRIMARY KEY);
