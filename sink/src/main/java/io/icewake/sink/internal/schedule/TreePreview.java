package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.catalog.TreeListener;
import io.icewake.source.internal.base.Options;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a job would do to the namespaces and views of a tree. */
public final class TreePreview implements TreeListener {
  private final List<Line> changes = new ArrayList<>();
  private final Set<Line> warnings = new LinkedHashSet<>();
  private final List<TableFailure> failures = new ArrayList<>();
  private final Options options;

  /** A text about the namespace or the view of that name. */
  public record Line(String name, String text) {}

  private TreePreview(Options options) {
    this.options = options;
  }

  static TreePreview of(PatternRun pattern) {
    TreePreview preview = new TreePreview(pattern.spec().options());
    pattern.previewTree(preview);
    return preview;
  }

  /** Each as in "create the view dr.shop.sales". */
  public List<Line> changes() {
    return List.copyOf(changes);
  }

  public List<Line> warnings() {
    return List.copyOf(warnings);
  }

  List<TableFailure> failures() {
    return List.copyOf(failures);
  }

  @Override
  public void changed(String name, String change, String done) {
    changes.add(new Line(name, change));
  }

  @Override
  public void warned(String name, String warning) {
    warnings.add(new Line(name, warning));
  }

  @Override
  public void failed(String name, RuntimeException failure) {
    failures.add(new TableFailure(name, options.spell(failure)));
  }
}
