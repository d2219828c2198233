package io.icewake.serializers;

import com.esotericsoftware.kryo.Kryo;
import io.icewake.serializers.internal.KryoTypes;
import io.icewake.serializers.internal.Line;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.PipelineOptions;

/**
 * Kryo serializers for Iceberg's {@code FileScanTask}, {@code CombinedScanTask}, {@code DataFile}
 * and {@code DeleteFile}. They are lossless and versioned, and need no {@code --add-opens}.
 */
public final class IcewakeKryo {
  private IcewakeKryo() {}

  /**
   * Adds the serializers to a plain Kryo. Classes take its next free ids, so the writing and the
   * reading side must make this call at the same point among their own registrations.
   */
  public static void register(Kryo kryo) {
    Line.builtFor().misfitWithIceberg().ifPresent(IcewakeKryo::refuse);
    for (var entry : KryoTypes.SERIALIZERS) {
      kryo.addDefaultSerializer(entry.getKey(), entry.getValue());
    }
    KryoTypes.SERIALIZERS.forEach(entry -> kryo.register(entry.getKey()));
    KryoTypes.implementations().forEach(kryo::register);
  }

  /**
   * Adds the serializers to {@code pipeline.serialization-config}, keeping what it already holds.
   * Call it before the configuration is handed to an execution environment.
   */
  public static void register(Configuration configuration) {
    Line.builtFor().misfit().ifPresent(IcewakeKryo::refuse);
    List<String> entries =
        new ArrayList<>(configuration.get(PipelineOptions.SERIALIZATION_CONFIG, List.of()));
    for (var entry : KryoTypes.SERIALIZERS) {
      String type = entry.getKey().getName();
      // Flink refuses a type that is listed twice.
      if (entries.stream()
          .noneMatch(e -> ConfigurationUtils.parseStringToMap(e).containsKey(type))) {
        entries.add(
            type + ": {type: kryo, kryo-type: default, class: " + entry.getValue().getName() + "}");
      }
    }
    configuration.set(PipelineOptions.SERIALIZATION_CONFIG, entries);
  }

  private static void refuse(String message) {
    throw new IllegalArgumentException(message);
  }
}
