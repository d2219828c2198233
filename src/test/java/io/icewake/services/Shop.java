package io.icewake.services;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The MySQL example's database, and a customer who never stops changing it. */
final class Shop implements AutoCloseable {
  private static final List<String> TABLES = List.of("customers", "order_lines", "orders");
  private static final int KEYS = 40;

  private final Connection connection = DriverManager.getConnection(Servers.MYSQL.uri());
  private final Random random = new Random(1);
  private final Map<String, Integer> changed = new ConcurrentHashMap<>();
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private Future<?> changing;

  Shop(String script) throws Exception {
    execute(script + "USE shop;");
  }

  void startChanging() {
    changing = thread.scheduleWithFixedDelay(this::change, 0, 20, TimeUnit.MILLISECONDS);
  }

  /** Returns how many rows each kind of statement has changed in each table. */
  Map<String, Integer> stopChanging() throws Exception {
    if (changing.isDone()) {
      changing.get();
    }
    thread.shutdown();
    assertThat(thread.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    return new TreeMap<>(changed);
  }

  /** Each row as the table's name and its values, spelled as Python spells them. */
  List<String> rows() throws SQLException {
    List<String> rows = new ArrayList<>();
    for (String table : TABLES) {
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
        while (result.next()) {
          List<String> values = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            values.add(String.valueOf(result.getString(i)).replace(".000000", ""));
          }
          rows.add(table + values);
        }
      }
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    thread.shutdownNow();
    connection.close();
  }

  /** The keys are few, so that they are deleted and come back within one commit. */
  private void change() {
    int key = random.nextInt(KEYS);
    int other = random.nextInt(KEYS);
    int value = random.nextInt(1_000_000);
    String text = value % 10 == 0 ? "NULL" : "'größe " + value % 1000 + "'";
    switch (random.nextInt(3)) {
      case 0 ->
          change(
              "customers",
              "'%d@example.com', 'name %d', %s".formatted(key, value, text),
              "region = " + text,
              "email = '%d@example.com'".formatted(other),
              "email = '%d@example.com'".formatted(key));
      case 1 ->
          change(
              "orders",
              "%d, 'a@example.com', %s, '2026-03-01 12:00:00.%06d'".formatted(key, text, value),
              "status = " + text,
              "id = " + other,
              "id = " + key);
      default ->
          change(
              "order_lines",
              "%d, %d, 'tea', %d / 100".formatted(key / 4, key % 4, value),
              "price = %d / 100".formatted(value),
              "order_id = %d, line = %d".formatted(other / 4, other % 4),
              "order_id = %d AND line = %d".formatted(key / 4, key % 4));
    }
  }

  private void change(String table, String values, String update, String newKey, String key) {
    switch (random.nextInt(5)) {
      case 0 -> count(table + " update", "UPDATE %s SET %s WHERE %s".formatted(table, update, key));
      case 1 ->
          count(
              table + " key change",
              "UPDATE IGNORE %s SET %s WHERE %s".formatted(table, newKey, key));
      case 2 -> count(table + " delete", "DELETE FROM %s WHERE %s".formatted(table, key));
      default ->
          count(table + " insert", "INSERT IGNORE INTO %s VALUES (%s)".formatted(table, values));
    }
  }

  private void count(String kind, String sql) {
    changed.merge(kind, execute(sql), Integer::sum);
  }

  private int execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return statement.getUpdateCount();
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }
}
