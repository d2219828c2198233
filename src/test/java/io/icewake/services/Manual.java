package io.icewake.services;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The pages in the tarball. */
final class Manual {
  private Manual() {}

  static List<String> pages() throws Exception {
    try (Stream<Path> docs = Files.list(Cli.home().resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md"), docs.map(page -> "docs/" + page.getFileName()).sorted())
          .toList();
    }
  }

  static String text(String page) throws Exception {
    return Files.readString(Cli.home().resolve(page));
  }

  /** The blocks of shell commands in a text. */
  static List<String> scripts(String text) {
    return Web.all("(?s)```sh\n(.*?)```", text);
  }

  /** The first block of shell commands after a heading. */
  static String script(String page, String heading) throws Exception {
    return scripts(StringUtils.substringAfter(text(page), "# " + heading + "\n")).get(0);
  }
}
