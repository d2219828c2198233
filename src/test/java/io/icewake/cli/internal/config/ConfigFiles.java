package io.icewake.cli.internal.config;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Reads YAML as the config file, with a fixed environment . */
record ConfigFiles(Path folder) {
  static final String SECRET = "hunter2-$1";
  private static final Map<String, String> ENVIRONMENT =
      Map.of("VAULT_VALUE", SECRET + "\n", "REGION", "eu");

  Config config(String yaml) {
    return new Config(read(yaml), ENVIRONMENT, JobOptions.all());
  }

  Map<String, String> properties(String yaml) {
    return new CatalogSection(read(yaml).renamed("prod")).properties(new Variables(ENVIRONMENT));
  }

  private Setting read(String yaml) {
    try {
      return Setting.read(Files.writeString(folder.resolve("icewake.yaml"), yaml));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
