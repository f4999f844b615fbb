CREATE TABLE orders (id integer PRIMARY KEY, item varchar(20) NOT NULL);
CREATE TABLE reservations (order_id int NOT NULL);
