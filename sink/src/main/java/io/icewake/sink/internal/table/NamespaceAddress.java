package io.icewake.sink.internal.table;

import io.icewake.source.internal.base.Hold;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a set of tables is or is to be: a namespace of a catalog, or a folder of tables. */
public interface NamespaceAddress extends Serializable {
  /** The name for messages and metrics. It holds no secret. */
  String name();

  /**
   * Lists the tables afresh, in order and by their last name.
   *
   * @throws io.icewake.source.internal.base.Refusal if the namespace does not exist
   */
  List<String> tableNames();

  /** The same for the namespaces directly in this one. */
  List<String> namespaceNames();

  /** The address of a namespace in this one, which need not exist. */
  NamespaceAddress child(String name);

  boolean exists();

  /** Creates it and those above it, unless they exist. It gets the properties if it keeps any. */
  void create(Map<String, String> properties);

  /** Whether it is a folder, in which a table lies where its name says and cannot be renamed. */
  boolean isLocatedByName();

  default boolean keepsProperties() {
    return false;
  }

  default Map<String, String> properties() {
    return Map.of();
  }

  /** Why there can be no such namespace, as a clause. */
  default Optional<String> flaw() {
    return Optional.empty();
  }

  /** Why it can have no table or view of this name, as a clause. */
  default Optional<String> flawFor(String name) {
    return flaw();
  }

  /** As {@link TableAddress#hold}, for all its tables. */
  default Hold hold() {
    return Hold.NONE;
  }

  /** The address of a table in this namespace, which need not exist. */
  TableAddress table(String name);

  /** As {@link TableAddress#asTarget} for all its tables, each in a folder below the location. */
  default NamespaceAddress asTarget(@Nullable String location) {
    TargetLocations.refuseAny(location, name());
    return this;
  }
}
