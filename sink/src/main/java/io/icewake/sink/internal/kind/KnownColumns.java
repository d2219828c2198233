package io.icewake.sink.internal.kind;

import io.icewake.sink.internal.commit.OwnNames;
import io.icewake.sink.internal.shape.Selection;
import org.jspecify.annotations.Nullable;

/**
 * What the words of {@code --columns} meant when a replica last followed them.
 *
 * @param wordsHash tells whether they are the same
 * @param schemaId the source's schema then, if it is known
 */
record KnownColumns(String wordsHash, Selection selection, @Nullable Integer schemaId) {
  static KnownColumns of(Marker marker) {
    Definition definition = marker.definition();
    return new KnownColumns(
        OwnNames.hash(definition.typedColumns()), definition.selection(), marker.schemaId());
  }

  static KnownColumns decode(String text) {
    String[] parts = text.split(";", -1);
    return new KnownColumns(
        parts[0], Selection.decode(parts[1], Marker.ids(parts[2])), Integer.valueOf(parts[3]));
  }

  String encode() {
    return String.join(
        ";",
        wordsHash,
        selection.encodePicks(),
        Marker.join(selection.exceptIds().stream().sorted().toList()),
        String.valueOf(schemaId));
  }
}
