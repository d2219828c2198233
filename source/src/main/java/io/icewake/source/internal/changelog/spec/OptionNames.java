package io.icewake.source.internal.changelog.spec;

import io.icewake.source.internal.base.Mention;
import org.apache.flink.configuration.ConfigOption;
import org.jspecify.annotations.Nullable;

/**
 * What each caller calls an option. SQL, and the builder's {@code set}, use its key.
 *
 * @param method of {@code IcewakeSource.Builder}
 * @param flag of {@code icewake changes}
 */
public record OptionNames(ConfigOption<?> option, @Nullable String method, @Nullable String flag) {
  Mention mention() {
    String key = "'" + option.key() + "'";
    return new Mention(
        option.key(), flag == null ? key : flag, key, method == null ? key : method + "()");
  }
}
