package org.gpusweep.input.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.gpusweep.model.InputException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceTest {
  @TempDir Path folder;

  /** Local files under a scheme that only Hadoop's settings can tell of. */
  public static final class OtherScheme extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("other:///");
    }
  }

  @BeforeEach
  void writeFiles() throws IOException {
    for (String name :
        List.of(
            "b.csv", "a.csv", "c d.csv.gz", ".a.csv", "sub/deep/e.csv", ".git/f.csv", "x[1].y")) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), name);
    }
  }

  private static List<String> names(List<Source> sources) {
    return sources.stream().map(Source::fileName).toList();
  }

  @Test
  void globsGiveMatchesInNameOrderWithoutHiddenFiles() {
    Source base = Source.of(folder);
    assertThat(names(base.glob("*.csv"))).containsExactly("a.csv", "b.csv");
    assertThat(names(base.glob("{b,a}.cs?"))).containsExactly("a.csv", "b.csv");
    assertThat(names(base.glob("s*/deep/[e-f].csv"))).containsExactly("e.csv");
    assertThat(names(base.glob("**/*.csv"))).containsExactly("a.csv", "b.csv", "e.csv");
    assertThat(names(Source.of("").glob(folder + "/a.*"))).containsExactly("a.csv");
    assertThat(names(Source.of("").glob("file://" + folder + "/c *")))
        .containsExactly("c d.csv.gz");
  }

  @Test
  void aGlobWithManyStarsEndsAndEveryGlobMatchesWhatTheJdkDoes() throws IOException {
    Path odd = Files.createDirectory(folder.resolve("odd"));
    String longName = "a".repeat(200);
    List<String> files = List.of("!", "*", ",", "-", "[", "\\", "^", "a+b", longName, "b", "}");
    for (String name : files) {
      Files.createFile(odd.resolve(name));
    }

    assertThat(Glob.expand(Source.of(odd), "*a".repeat(13) + "*b")).isEmpty();
    assertThat(names(Source.of(odd).glob("*a".repeat(13)))).containsExactly(longName);
    for (String glob :
        "[!a-c] [^b] [\\[] [-b] [b-] \\** {b,a+?} {[,],\\}} *} *, ? {,b}*".split(" ")) {
      var jdk = odd.getFileSystem().getPathMatcher("glob:" + glob);
      assertThat(names(Glob.expand(Source.of(odd), glob)))
          .as(glob)
          .containsExactlyInAnyOrderElementsOf(
              files.stream().filter(name -> jdk.matches(Path.of(name))).toList());
    }
  }

  @Test
  void aFileWhoseNameLooksLikeAGlobIsTakenLiterally() {
    assertThat(names(Source.of(folder).glob("x[1].y"))).containsExactly("x[1].y");
  }

  @Test
  void whatIsNotThereIsNamed() {
    Source base = Source.of(folder);
    assertThatThrownBy(() -> base.glob("*.yaml")).hasMessage(folder + "/*.yaml: no file matches");
    assertThatThrownBy(() -> base.glob("[a")).hasMessageContaining("not a valid glob");
    assertThatThrownBy(() -> Text.read(base.resolve("z.csv")))
        .isInstanceOf(InputException.class)
        .hasMessage(folder + "/z.csv: no such file or folder");
    assertThatThrownBy(() -> Text.read(base)).hasMessageContaining("is a folder");
    assertThatThrownBy(() -> base.glob("dataset:openb/absent.csv"))
        .hasMessageEndingWith("run: gpusweep data fetch openb");
    assertThatThrownBy(() -> Source.of("a\0b")).hasMessageContaining("not a usable path");
  }

  @Test
  void aLinkBackToAFolderDoesNotMakeTheWalkEndless() throws IOException {
    Files.createSymbolicLink(folder.resolve("sub/loop"), folder);
    assertThat(names(Source.of(folder).walk()))
        .containsExactly("a.csv", "b.csv", "c d.csv.gz", "e.csv", "x[1].y");
  }

  @Test
  void pathsResolveFromTheFolderOfAFile() {
    Source deep = Source.of(folder.resolve("sub/deep/e.csv"));
    assertThat(deep.parent().resolve("../../a.csv")).isEqualTo(Source.of(folder.resolve("a.csv")));
    assertThat(deep.parent().resolve(folder.resolve("c d.csv.gz").toUri().toString()).stem())
        .isEqualTo("c d");
    assertThat(Source.of("job.yaml").parent().resolve("pods.csv").label()).isEqualTo("pods.csv");
    assertThat(Source.resource("data/any.yaml").parent().resolve("example-pods.csv").exists())
        .isTrue();
  }

  @Test
  void aFoldersDigestFollowsNamesAndContentsButNotItsPlace() throws IOException {
    String before = Source.of(folder.resolve("sub")).digest();
    Path moved = Files.move(folder.resolve("sub"), folder.resolve("elsewhere"));
    assertThat(Source.of(moved).digest()).isEqualTo(before);
    Files.move(moved.resolve("deep/e.csv"), moved.resolve("deep/g.csv"));
    String renamed = Source.of(moved).digest();
    Files.writeString(moved.resolve("deep/g.csv"), "changed");
    assertThat(List.of(before, renamed, Source.of(moved).digest())).doesNotHaveDuplicates();
    assertThat(Saved.text("x", "abc").digest())
        .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }

  @Test
  void aUriIsOpenedByHadoopWithTheSettingsOfSparkSubmit() {
    String uri = "other://" + folder;
    assertThatThrownBy(() -> Source.of(uri)).hasMessageContaining("cannot open this file system");
    System.setProperty("spark.hadoop.fs.other.impl", OtherScheme.class.getName());
    try {
      Source base = Source.of(uri);
      assertThat(base.localPath()).isEmpty();
      assertThat(names(base.glob("*.csv*"))).containsExactly("a.csv", "b.csv", "c d.csv.gz");
      assertThat(Text.read(base.resolve("sub/x").parent().resolve("../c d.csv.gz")))
          .isEqualTo("c d.csv.gz");
      assertThat(base.digest()).isEqualTo(Source.of(folder).digest());
      assertThatThrownBy(() -> base.glob("z.csv")).hasMessageEndingWith("no such file or folder");
    } finally {
      System.clearProperty("spark.hadoop.fs.other.impl");
    }
  }

  @Test
  void theDataFolderIsTheVariableOrElseTheCacheOfTheSystem() {
    assertThat(DataFolder.location(Map.of("GPUSWEEP_DATA", "/d"), "Linux", "/h")).isEqualTo("/d");
    assertThat(DataFolder.location(Map.of(), "Linux", "/h")).isEqualTo("/h/.cache/gpusweep");
    assertThat(DataFolder.location(Map.of("XDG_CACHE_HOME", "/c"), "Linux", "/h"))
        .isEqualTo("/c/gpusweep");
    assertThat(DataFolder.location(Map.of(), "Mac OS X", "/h"))
        .isEqualTo("/h/Library/Caches/gpusweep");
  }
}
