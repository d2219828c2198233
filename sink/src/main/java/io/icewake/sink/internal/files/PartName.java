package io.icewake.sink.internal.files;

import io.icewake.sink.internal.commit.OwnNames;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;

/**
 * A part is named {@code ORIGIN-RECIPE-GROUP-KofN.parquet}. The parts that were made of one source
 * file at one time are a group, and each says how many they are, so that a missing one is noticed.
 *
 * @param recipe a hash of all that decides what a file becomes. Only parts of today's are reused.
 * @param group is random
 */
record PartName(String origin, String recipe, String group, int number, int count) {
  private static final int RECIPE_LENGTH = 16;
  private static final Pattern NAME =
      Pattern.compile("(\\p{XDigit}{32})-(\\p{XDigit}{16})-(.+)-(\\d{1,9})of(\\d{1,9})\\.parquet");

  static Optional<PartName> of(DataFile part) {
    Matcher name = NAME.matcher(OwnNames.fileName(part.location()));
    return name.matches()
        ? Optional.of(
            new PartName(
                name.group(1),
                name.group(2),
                name.group(3),
                Integer.parseInt(name.group(4)),
                Integer.parseInt(name.group(5))))
        : Optional.empty();
  }

  /** It must stay the same for as long as the source holds the file: no parts is no fault. */
  static String origin(String targetUuid, DataFile file) {
    return OwnNames.hash(
        String.join(
            "\n", targetUuid, file.location(), file.dataSequenceNumber().toString(), "parts"));
  }

  static String recipe(List<?> ingredients) {
    return OwnNames.hash(ingredients.toString()).substring(0, RECIPE_LENGTH);
  }

  String fileName() {
    return origin + "-" + recipe + "-" + group + "-" + number + "of" + count + ".parquet";
  }
}
