package io.icewake.sink.internal.catalog;

import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.view.BaseViewOperations;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewVersion;

/**
 * One commit on a view, against the metadata that it was loaded with. Iceberg's {@code
 * ViewMetadata} is public, but is called by name: it has annotations that javac lacks, and warns
 * of.
 */
final class ViewEdit {
  private static final String METADATA = "org.apache.iceberg.view.ViewMetadata";

  private final View view;
  private final Object base;
  private final Object builder;

  private ViewEdit(View view, Object base, Object start) {
    this.view = view;
    this.base = base;
    this.builder = callStatic(METADATA, "buildFrom", start);
  }

  static ViewEdit of(View view) {
    Object base = metadata(view);
    return new ViewEdit(view, base, base);
  }

  /** Begins with all of the source's metadata, but for the uuid and the location. */
  static ViewEdit copyOf(View source, View target) {
    // Only the text lets a uuid be replaced. It is the first field.
    String json =
        ((String) callStatic(METADATA + "Parser", "toJson", metadata(source)))
            .replaceFirst("(?i)" + source.uuid(), target.uuid().toString());
    ViewEdit edit =
        new ViewEdit(target, metadata(target), callStatic(METADATA + "Parser", "fromJson", json));
    call(edit.builder, "setLocation", target.location());
    return edit;
  }

  /** Whether the catalog stores what it is given, and is not only told the changes. */
  static boolean takesWholeMetadata(View view) {
    return operations(view) instanceof BaseViewOperations;
  }

  ViewEdit current(ViewVersion version, Schema schema) {
    call(builder, "setCurrentVersion", version, schema);
    return this;
  }

  ViewEdit properties(Map<String, String> set, Set<String> removed) {
    call(builder, "removeProperties", removed);
    call(builder, "setProperties", set);
    return this;
  }

  void commit() {
    call(operations(view), "commit", base, call(builder, "build"));
  }

  private static Object operations(View view) {
    return call(view, "operations");
  }

  private static Object metadata(View view) {
    return call(operations(view), "current");
  }

  private static Object call(Object target, String method, Object... arguments) {
    return unwrapping(() -> MethodUtils.invokeMethod(target, method, arguments));
  }

  private static Object callStatic(String type, String method, Object argument) {
    return unwrapping(() -> MethodUtils.invokeStaticMethod(Class.forName(type), method, argument));
  }

  private static Object unwrapping(Callable<Object> call) {
    try {
      return call.call();
    } catch (InvocationTargetException e) {
      return ExceptionUtils.rethrow(e.getTargetException());
    } catch (Exception e) {
      throw new IllegalStateException("Cannot call Iceberg's view metadata", e);
    }
  }
}
