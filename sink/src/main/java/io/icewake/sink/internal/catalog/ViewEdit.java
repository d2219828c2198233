package io.icewake.sink.internal.catalog;

import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.BaseViewOperations;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewOperations;
import org.apache.iceberg.view.ViewVersion;

/** One commit on a view, against the metadata that it was loaded with. */
final class ViewEdit {
  private final ViewOperations view;
  private final ViewMetadata base;
  private final ViewMetadata.Builder builder;

  private ViewEdit(View view, UnaryOperator<ViewMetadata> start) {
    this.view = operations(view);
    this.base = this.view.current();
    this.builder = ViewMetadata.buildFrom(start.apply(base));
  }

  static ViewEdit of(View view) {
    return new ViewEdit(view, base -> base);
  }

  /** Begins with all of the source's metadata, but for the uuid and the location. */
  static ViewEdit copyOf(View source, View target) {
    // Only the text lets a uuid be replaced. It is the first field.
    String json =
        ViewMetadataParser.toJson(operations(source).current())
            .replaceFirst("(?i)" + source.uuid(), target.uuid().toString());
    ViewEdit edit = new ViewEdit(target, base -> ViewMetadataParser.fromJson(json));
    edit.builder.setLocation(target.location());
    return edit;
  }

  /** Whether the catalog stores what it is given, and is not only told the changes. */
  static boolean takesWholeMetadata(View view) {
    return operations(view) instanceof BaseViewOperations;
  }

  ViewEdit current(ViewVersion version, Schema schema) {
    builder.setCurrentVersion(version, schema);
    return this;
  }

  ViewEdit properties(Map<String, String> set, Set<String> removed) {
    builder.removeProperties(removed).setProperties(set);
    return this;
  }

  void commit() {
    view.commit(base, builder.build());
  }

  private static ViewOperations operations(View view) {
    return ((BaseView) view).operations();
  }
}
