package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.table.TableAddress;
import java.io.Serializable;

/** A table and its replica. */
public record TablePair(TableAddress source, TableAddress target) implements Serializable {}
