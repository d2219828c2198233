package io.icewake.serializers;

import io.icewake.serializers.internal.DataChangeTask;
import io.icewake.serializers.internal.KeyDeleteTask;
import io.icewake.serializers.internal.TwinTask;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.CombinedScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.expressions.Binder;

/** Everything that a file or task can be asked, as values that compare by content. */
final class Facts {
  private Facts() {}

  static Object of(Object value) {
    if (value instanceof DataFile) {
      return getters(DataFile.class, value);
    } else if (value instanceof DeleteFile) {
      return getters(DeleteFile.class, value);
    } else if (value instanceof FileScanTask task) {
      return all(
          task.getClass(),
          task.file(),
          task.deletes(),
          task.start(),
          task.length(),
          task.sizeBytes(),
          SchemaParser.toJson(task.schema()),
          task.spec(),
          task.residual().toString(),
          Binder.isBound(task.residual()));
    } else if (value instanceof CombinedScanTask combined) {
      return of(combined.files());
    } else if (value instanceof DataChangeTask task) {
      return all(
          task.kind(),
          task.file(),
          task.start(),
          task.length(),
          task.deletesBefore(),
          task.deletesAfter());
    } else if (value instanceof KeyDeleteTask task) {
      return all("keys", task.file());
    } else if (value instanceof TwinTask task) {
      return all(task.keyIds(), task.dying(), task.kept());
    } else if (value instanceof PartitionData data) {
      return all(
          data.getPartitionType(), IntStream.range(0, data.size()).mapToObj(data::get).toList());
    } else if (value instanceof Collection<?> values) {
      return values.stream().map(Facts::of).toList();
    }
    return value instanceof ByteBuffer bytes ? bytes.duplicate() : value;
  }

  private static Object all(Object... values) {
    return of(Arrays.asList(values));
  }

  /** By reflection, so that a getter which a later Iceberg adds cannot be lost unnoticed. */
  private static Map<String, Object> getters(Class<?> type, Object file) {
    Map<String, Object> facts = new TreeMap<>();
    for (Method method : type.getMethods()) {
      if (method.getParameterCount() == 0 && !method.getName().startsWith("copy")) {
        try {
          facts.put(method.getName(), of(method.invoke(file)));
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    return facts;
  }
}
