package io.icewake.cli.internal.verify;

import io.icewake.sink.internal.verify.FileCheck;
import io.icewake.sink.internal.verify.HistoryCheck;
import io.icewake.sink.internal.verify.RowDifferences;
import io.icewake.sink.internal.verify.Verdict;
import java.util.Objects;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** Puts a verdict into the fields of a JSON object. */
final class VerdictJson {
  private VerdictJson() {}

  static ObjectNode of(ObjectNode json, FileCheck files) {
    json.put("equal", files.isWhole())
        .put("files", files.files())
        .put("files_damaged", files.faultCount());
    files.faults().forEach(json.putArray("file_faults")::add);
    return json;
  }

  static ObjectNode of(ObjectNode json, Verdict verdict) {
    FileCheck files = verdict.files();
    HistoryCheck history = verdict.history();
    RowDifferences rows = verdict.rows();
    if (files != null) {
      of(json, files);
    }
    json.put("equal", verdict.isEqual())
        .put("position", Objects.toString(verdict.snapshotId(), null))
        .put("snapshots_behind", verdict.snapshotsBehind());
    if (files == null || files.isWhole()) {
      json.put("source_rows", rows.source().rows())
          .put("target_rows", rows.target().rows())
          .put("only_in_source", rows.source().surplus().total())
          .put("only_in_target", rows.target().surplus().total());
    }
    if (history != null) {
      json.put("snapshots", history.snapshots()).put("refs", history.refs());
      history.differences().forEach(json.putArray("history_differences")::add);
      history.notes().forEach(json.putArray("notes")::add);
    }
    return json;
  }
}
