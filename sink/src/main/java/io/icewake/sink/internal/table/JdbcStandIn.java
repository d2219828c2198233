package io.icewake.sink.internal.table;

/** Marks a catalog that passes its calls on to a JDBC catalog, and so has the same limits. */
public interface JdbcStandIn {}
