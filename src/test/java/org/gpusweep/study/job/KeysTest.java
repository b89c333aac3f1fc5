package org.gpusweep.study.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.gpusweep.engine.spec.Key;
import org.junit.jupiter.api.Test;

class KeysTest {

  @Test
  void everySettingIsInTheManual() throws IOException {
    StringBuilder manual = new StringBuilder();
    try (Stream<Path> pages = Files.list(Path.of("docs"))) {
      for (Path page : pages.filter(file -> file.toString().endsWith(".md")).toList()) {
        manual.append(Files.readString(page));
      }
    }
    String jobs = Files.readString(Path.of("docs/jobs.md"));

    assertThat(Keys.under("")).allMatch(name -> jobs.matches("(?s).*`" + name + "[`.].*"));
    assertThat(Keys.all().stream().map(Key::name))
        .filteredOn(
            name -> manual.indexOf("`" + name + "`") < 0 && manual.indexOf("`" + name + ":") < 0)
        .isEmpty();
  }

  @Test
  void noSettingIsAlsoABlockAndEachMakesAPlainColumn() {
    for (Key<?> key : Keys.all()) {
      assertThat(Keys.under(key.name() + ".")).as(key.name()).isEmpty();
      String column =
          key.familyPrefix().isEmpty()
              ? key.column()
              : key.member(key.familyPrefix() + "a.b").column();
      assertThat(column).matches("[a-z][a-z0-9_]*").doesNotStartWith("policy_");
    }
  }
}
