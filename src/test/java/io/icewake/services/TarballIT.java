package io.icewake.services;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TarballIT {
  private static final String TRIMMED = "(flink-shaded-zookeeper|iceberg-aws-bundle|sqlite-jdbc).*";
  private static final String TEST_LIBRARIES =
      "(junit|opentest4j|apiguardian|assertj|awaitility|hamcrest|mockito|byte-buddy|archunit|debezium"
          + "|connect-api|kafka-clients|jackson-datatype-jsr310|mysql-connector|surefire).*|.*-tests.jar";

  /** So the commands that other tests run in this JVM prove the tarball too. */
  @Test
  void theseTestsRunOnItsJarsAndOnNoOtherButTestLibraries() throws Exception {
    List<Path> loaded =
        Stream.of(System.getProperty("surefire.test.class.path").split(File.pathSeparator))
            .map(Path::of)
            .filter(Files::isRegularFile)
            .filter(jar -> !name(jar).matches(TEST_LIBRARIES))
            .toList();

    assertThat(loaded).map(TarballIT::name).containsExactlyInAnyOrderElementsOf(list("lib"));
    for (Path jar : loaded) {
      assertThat(Files.mismatch(jar, Cli.home().resolve("lib/" + name(jar))))
          .as(name(jar))
          .isEqualTo(-1);
    }
  }

  @Test
  void listAndBillOfMaterialsNameEveryLibraryWithItsLicence() throws Exception {
    List<String> libraries =
        list("lib").stream().filter(jar -> !jar.startsWith("icewake")).toList();
    JsonNode bill = new ObjectMapper().readTree(Manual.text("bom.cdx.json"));
    List<String> billed = new ArrayList<>();
    for (JsonNode component : bill.get("components")) {
      String jar =
          component.get("name").asText() + "-" + component.get("version").asText() + ".jar";
      byte[] hash =
          MessageDigest.getInstance("SHA-256")
              .digest(Files.readAllBytes(Cli.home().resolve("lib/" + jar)));
      assertThat(component.findValuesAsText("content").contains(HexFormat.of().formatHex(hash)))
          .as("%s is as it was published", jar)
          .isEqualTo(!jar.matches(TRIMMED));
      assertThat(component.path("licenses").isEmpty()).as(jar).isEqualTo(jar.startsWith("icewake"));
      billed.add(jar);
    }

    assertThat(bill.get("bomFormat").asText()).isEqualTo("CycloneDX");
    assertThat(bill.at("/metadata/component/licenses")).isEmpty();
    assertThat(billed).containsAll(libraries);
    assertThat(
            Web.all(
                "(?m)^[\\w.-]+:(\\S+)\n(?:  Home: .*\n)?  Licence: \\w",
                Manual.text("THIRD-PARTY.txt")))
        .map(library -> library.replace(':', '-') + ".jar")
        .containsExactlyInAnyOrderElementsOf(libraries);
    assertThat(list(".")).noneMatch(file -> file.matches("(LICEN[CS]E|COPYING).*"));
  }

  @Test
  void everyNoticeInAJarIsShipped() throws Exception {
    int notices = 0;
    for (String jar : list("lib")) {
      for (String entry : entries(Cli.home().resolve("lib/" + jar))) {
        if (entry.matches("(?i).*(licen[cs]e|notice)[^/]*") && !entry.endsWith(".class")) {
          assertThat(Cli.home().resolve("licenses/" + jar.replace(".jar", "/") + entry)).exists();
          notices++;
        }
      }
    }
    assertThat(notices).isGreaterThan(100);
    for (String jar :
        list("lib").stream().filter(name -> name.matches("(kryo|reflectasm).*")).toList()) {
      assertThat(Cli.home().resolve("licenses/" + jar.replace(".jar", ""))).isNotEmptyDirectory();
    }
  }

  @ParameterizedTest
  @EnumSource
  void jarsForAClusterLeaveOutWhatTheClusterBrings(FlinkLine line) throws Exception {
    assertThat(list(line.folder)).hasSize(2);
    for (Path jar : List.of(line.jobJar(), line.connectorJar())) {
      assertThat(entries(jar))
          .anyMatch(name -> name.startsWith("io/icewake/"))
          .contains("META-INF/third-party/LICENSE", "META-INF/third-party/NOTICE")
          .noneMatch(name -> name.startsWith("META-INF/LICENSE"))
          .noneMatch(
              name -> name.matches("(org/(apache/(flink|iceberg|hadoop)|slf4j)|com/esoteric).*"));
    }
  }

  @Test
  void everyLinkLeadsToAFileAndHeadingThatItHas() throws Exception {
    for (String page : Manual.pages()) {
      Path from = Cli.home().resolve(page);
      for (String link : Web.all("\\]\\((?!https://)([^)]+)\\)", Manual.text(page))) {
        String[] parts = link.split("#", 2);
        Path to = parts[0].isEmpty() ? from : from.resolveSibling(parts[0]);
        assertThat(to).as("%s in %s", link, page).exists();
        if (parts.length > 1) {
          assertThat(Web.all("(?m)^#+ (.*)", Files.readString(to)))
              .map(
                  heading ->
                      heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
              .as("%s in %s", link, page)
              .contains(parts[1]);
        }
      }
      for (String path : Web.all("[` ]((?:examples|monitoring)/[\\w/.-]*\\w)", Manual.text(page))) {
        assertThat(Cli.home().resolve(path)).as("in %s", page).exists();
      }
    }
  }

  private static String name(Path file) {
    return file.getFileName().toString();
  }

  private static List<String> list(String folder) throws Exception {
    try (Stream<Path> files = Files.list(Cli.home().resolve(folder))) {
      return files.map(TarballIT::name).toList();
    }
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }
}
