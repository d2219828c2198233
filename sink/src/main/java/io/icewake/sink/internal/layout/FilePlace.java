package io.icewake.sink.internal.layout;

import static java.util.Objects.requireNonNull;

import io.icewake.sink.internal.shape.RowShaper;
import io.icewake.sink.internal.work.Place;
import io.icewake.source.internal.plan.Specs;
import io.icewake.source.internal.read.ReadSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Finds the target's partition for all rows of a source file, without reading one. */
public final class FilePlace {
  private FilePlace() {}

  /**
   * Nothing unless the file is partitioned by all that the target is.
   *
   * @param shaper gives {@code columns}, which are the target's and include those of its spec
   */
  public static Optional<Place> of(
      DataFile file, ReadSpec source, RowShaper shaper, Schema columns, PartitionSpec spec) {
    PartitionSpec own = requireNonNull(source.specs().get(file.specId()));
    if (spec.isPartitioned() && Specs.losesValues(own)) {
      return Optional.empty();
    }
    Map<Integer, Integer> sourceIds =
        sourceIds(columns.asStruct(), shaper.columns().asStruct(), new HashMap<>());
    List<Integer> places = new ArrayList<>();
    for (PartitionField field : spec.fields()) {
      int id = requireNonNull(sourceIds.get(field.sourceId()));
      places.add(
          IntStream.range(0, own.fields().size())
              .filter(
                  i ->
                      own.fields().get(i).sourceId() == id
                          && own.fields()
                              .get(i)
                              .transform()
                              .toString()
                              .equals(field.transform().toString()))
              .filter(i -> shaper.selection().isUnmasked(shaper.columns(), id))
              .findFirst()
              .orElse(-1));
    }
    return spec.isPartitioned() && places.contains(-1)
        ? Optional.empty()
        : Optional.of(Place.of(spec, i -> file.partition().get(places.get(i), Object.class)));
  }

  private static Map<Integer, Integer> sourceIds(
      StructType target, StructType source, Map<Integer, Integer> into) {
    for (int i = 0; i < target.fields().size(); i++) {
      NestedField field = target.fields().get(i);
      into.put(field.fieldId(), source.fields().get(i).fieldId());
      if (field.type() instanceof StructType nested) {
        sourceIds(nested, source.fields().get(i).type().asStructType(), into);
      }
    }
    return into;
  }
}
