-- For MySQL: a small shop, and the user that Flink CDC reads its binlog as.
CREATE DATABASE shop;

CREATE TABLE shop.customers (
  email VARCHAR(100) PRIMARY KEY,
  name VARCHAR(100) NOT NULL,
  region VARCHAR(10)
);
CREATE TABLE shop.orders (
  id BIGINT PRIMARY KEY,
  customer VARCHAR(100) NOT NULL,
  status VARCHAR(20),
  placed_at DATETIME(6) NOT NULL
);
CREATE TABLE shop.order_lines (
  order_id BIGINT,
  line INT,
  product VARCHAR(100) NOT NULL,
  price DECIMAL(9, 2),
  PRIMARY KEY (order_id, line)
);

INSERT INTO shop.customers VALUES ('a@example.com', 'Customer A', 'eu'), ('b@example.com', 'Customer B', NULL);
INSERT INTO shop.orders VALUES (1, 'a@example.com', 'new', '2026-03-01 12:00:00.25'), (2, 'b@example.com', 'paid', '2026-03-01 12:30:00');
INSERT INTO shop.order_lines VALUES (1, 1, 'tea', 4.50), (1, 2, 'cocoa', 6.00), (2, 1, 'coffee', 9.90);

CREATE USER cdc IDENTIFIED BY 'change-me';
GRANT SELECT ON shop.* TO cdc;
GRANT SHOW DATABASES, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO cdc;
