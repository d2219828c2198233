-- For Flink: MySQL's tables into Iceberg upsert tables. Only Flink CDC and Iceberg's stock sink.
SET 'pipeline.name' = 'mysql-ingest';
SET 'execution.checkpointing.interval' = '2s';
SET 'execution.checkpointing.dir' = 'file:///tmp/shop/checkpoints';
SET 'execution.checkpointing.externalized-checkpoint-retention' = 'RETAIN_ON_CANCELLATION';

CREATE CATALOG staging WITH (
  'type' = 'iceberg',
  'catalog-type' = 'hadoop',
  'warehouse' = 'file:///tmp/shop/staging'
);
CREATE DATABASE IF NOT EXISTS staging.shop;

-- The options that the three sources share.
CREATE TEMPORARY TABLE mysql_shop WITH (
  'connector' = 'mysql-cdc',
  'hostname' = '127.0.0.1',
  'port' = '3306',
  'username' = 'cdc',
  'password' = 'change-me',
  'database-name' = 'shop',
  'server-time-zone' = 'UTC'
);

CREATE TABLE IF NOT EXISTS staging.shop.customers (
  email STRING, name STRING, region STRING,
  PRIMARY KEY (email) NOT ENFORCED
) WITH ('format-version' = '2', 'write.upsert.enabled' = 'true');
CREATE TEMPORARY TABLE customers (
  email STRING, name STRING, region STRING,
  PRIMARY KEY (email) NOT ENFORCED
) WITH ('table-name' = 'customers', 'server-id' = '5400-5499') LIKE mysql_shop;

CREATE TABLE IF NOT EXISTS staging.shop.orders (
  id BIGINT, customer STRING, status STRING, placed_at TIMESTAMP(6),
  PRIMARY KEY (id) NOT ENFORCED
) WITH ('format-version' = '2', 'write.upsert.enabled' = 'true');
CREATE TEMPORARY TABLE orders (
  id BIGINT, customer STRING, status STRING, placed_at TIMESTAMP(6),
  PRIMARY KEY (id) NOT ENFORCED
) WITH ('table-name' = 'orders', 'server-id' = '5500-5599') LIKE mysql_shop;

CREATE TABLE IF NOT EXISTS staging.shop.order_lines (
  order_id BIGINT, line INT, product STRING, price DECIMAL(9, 2),
  PRIMARY KEY (order_id, line) NOT ENFORCED
) WITH ('format-version' = '2', 'write.upsert.enabled' = 'true');
CREATE TEMPORARY TABLE order_lines (
  order_id BIGINT, line INT, product STRING, price DECIMAL(9, 2),
  PRIMARY KEY (order_id, line) NOT ENFORCED
) WITH ('table-name' = 'order_lines', 'server-id' = '5600-5699') LIKE mysql_shop;

EXECUTE STATEMENT SET BEGIN
  INSERT INTO staging.shop.customers SELECT * FROM customers;
  INSERT INTO staging.shop.orders SELECT * FROM orders;
  INSERT INTO staging.shop.order_lines SELECT * FROM order_lines;
END;
