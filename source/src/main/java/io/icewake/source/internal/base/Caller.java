package io.icewake.source.internal.base;

/** Where an option was given, which decides how a message spells it. */
public enum Caller {
  /** The command line: {@code --mode rows}. */
  FLAG,
  /** The config file or SQL: {@code mode: rows}. */
  KEY,
  /** A Java builder: {@code rowsMode()}. */
  METHOD
}
