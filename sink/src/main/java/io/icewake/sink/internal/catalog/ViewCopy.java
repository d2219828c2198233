package io.icewake.sink.internal.catalog;

import io.icewake.sink.internal.table.CatalogNamespace;
import io.icewake.sink.internal.table.NamespaceAddress;
import io.icewake.source.internal.base.Refusal;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.View;

/** Decides whether a view is written to the target, by which side has changed it. */
record ViewCopy(TreePass pass, TreePath path, CatalogNamespace from, NamespaceAddress to) {
  String name() {
    return from.name() + "." + path.last();
  }

  void follow() {
    Optional<View> source =
        from.call((catalog, in) -> CatalogViews.load(catalog, TableIdentifier.of(in, path.last())));
    if (source.isPresent()
        && !(to instanceof CatalogNamespace target
            && target.call((catalog, in) -> followed(source.get(), catalog, in)))) {
      pass.warn(
          "The target has no views, so they are left out."
              + (to.isLocatedByName()
                  ? ""
                  : " A JDBC catalog gets them with jdbc.schema-version: V1."));
    }
  }

  /** False if the catalog has no views. */
  private boolean followed(View source, Catalog catalog, Namespace namespace) {
    TableIdentifier name = TableIdentifier.of(namespace, path.last());
    try {
      Optional<View> target = CatalogViews.load(catalog, name);
      if (target.isPresent()) {
        update(source, target.get());
      } else {
        create(source, catalog, name);
      }
      return true;
    } catch (UnsupportedOperationException e) {
      return false;
    }
  }

  private void create(View source, Catalog catalog, TableIdentifier name) {
    Optional<String> flaw = to.flawFor(path.last());
    if (flaw.isPresent()) {
      throw new Refusal("Cannot create the view %s: %s. Exclude it", targetName(), flaw.get());
    }
    if (!pass.mayWrite(path.parent())) {
      return;
    }
    if (to.exists() && to.tableNames().contains(path.last()) && !pass.vacate(path, name())) {
      throw new Refusal(
          "Cannot create the view %s: a table has that name. Rename the table, or exclude the view",
          targetName());
    }
    if (pass.writes()) {
      Optional<String> location =
          pass.locationInstead(path, source.uuid().toString())
              .or(() -> to.table(path.last()).askedLocation());
      new ViewWriter(source, merge(source, "", Map.of())).create(catalog, name, location);
    }
    report("create", "created");
  }

  private void update(View source, View target) {
    PropertyMerge merge = merge(source, target.uuid().toString(), target.properties());
    SyncMark base = merge.base();
    String wanted = CatalogViews.definition(source, source.currentVersion());
    String present = CatalogViews.definition(target, target.currentVersion());
    boolean equal = wanted.equals(present);
    if (base.equals(SyncMark.NONE)) {
      if (equal) {
        return;
      }
      throw new Refusal(
          "%s is another view, which Icewake did not make. Rename it, or exclude the view",
          targetName());
    }
    if (!equal && !base.saw(ViewWriter.DEFINITION, present)) {
      if (!base.saw(ViewWriter.DEFINITION, wanted)) {
        throw new Refusal(
            "Both %s and %s have changed since they were equal. Give them one definition, or rename the target's view",
            name(), targetName());
      }
      pass.listener()
          .warned(
              name(),
              "%s was changed in the target, and stays so. Rename or drop it to get the source's."
                  .formatted(targetName()));
      return;
    }
    merge.warning(targetName()).ifPresent(line -> pass.listener().warned(name(), line));
    boolean agreed = merge.next().with(ViewWriter.DEFINITION, wanted).seen().equals(base.seen());
    if ((equal && agreed && !merge.changes()) || !pass.mayWrite(path.parent())) {
      return;
    }
    if (pass.writes()) {
      new ViewWriter(source, merge).update(target);
    }
    report("update", "updated");
  }

  private static PropertyMerge merge(View source, String targetId, Map<String, String> target) {
    return PropertyMerge.of(source.uuid().toString(), source.properties(), targetId, target);
  }

  private void report(String verb, String past) {
    String what = " the view " + targetName();
    pass.listener().changed(name(), verb + what, past + what);
    pass.warn(
        "The SQL of views is copied as it is, so it still names the source's tables and catalog.");
  }

  private String targetName() {
    return to.name() + "." + path.last();
  }
}
