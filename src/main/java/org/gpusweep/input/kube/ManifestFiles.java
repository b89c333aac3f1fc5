package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;

/** Reads a file, a chart, or the manifests and charts under a folder, and digests what it reads. */
final class ManifestFiles {
  private static final int SNIFFED_CHARS = 1 << 16;
  private static final Pattern MANIFEST_NAME = Pattern.compile("(?i).*\\.(ya?ml|json)(\\.gz)?");
  private static final Pattern PROSE_NAME =
      Pattern.compile("(?i).*(\\.(md|rst|sh|py|go|tpl|bak|orig)|~)");
  private static final Pattern OBJECT_KEY =
      Pattern.compile("(?m)(^[- ]{0,9}|[{,\"] ?)(apiVersion|kind)[\"']? ?:");

  private final ObjectReader reader = new ObjectReader();
  private final MessageDigest sha = DigestUtils.getSha256Digest();
  private final String digest;

  ManifestFiles(Source source, String release) {
    if (Helm.isChart(source)) {
      chart(source, release);
    } else if (source.isFolder()) {
      folder(source);
    } else {
      file(source);
    }
    digest = HexFormat.of().formatHex(sha.digest());
  }

  Inventory inventory() {
    return reader.inventory();
  }

  String digest() {
    return digest;
  }

  private static boolean looksLikeObjects(Source file) {
    return OBJECT_KEY.matcher(Text.head(file, SNIFFED_CHARS)).find();
  }

  private void folder(Source root) {
    List<Source> files = root.walk();
    List<Source> charts = new ArrayList<>();
    for (Source file : files) {
      if (file.fileName().equals(Helm.CHART_FILE)) {
        charts.add(file.parent());
      }
    }
    for (Source file : files) {
      String name = file.fileName();
      List<Source> around =
          charts.stream().filter(c -> file.location().startsWith(c.location() + "/")).toList();
      if (!around.isEmpty()) {
        // A chart renders the charts inside it.
        if (name.equals(Helm.CHART_FILE) && around.size() == 1) {
          chart(file.parent(), file.parent().stem());
        }
      } else if (Helm.isChart(file)) {
        chart(file, file.stem());
      } else if (MANIFEST_NAME.matcher(name).matches()
          || (!PROSE_NAME.matcher(name).matches() && looksLikeObjects(file))) {
        file(file);
      } else if (name.toLowerCase(Locale.ROOT).matches(".*\\.[ct]sv(\\.gz)?")) {
        inventory()
            .warnings
            .add(name, "a table in a folder", "not read; name a trace by its own path");
      }
    }
  }

  private void file(Source file) {
    Documents.forEachObject(file, reader::read);
    sha.update(file.digest().getBytes(UTF_8));
  }

  /** Charts make up passwords and checksums each time, so only what is read is digested. */
  private void chart(Source chart, String release) {
    Source rendered = Source.ofBytes(chart.label() + " (as rendered)", Helm.render(chart, release));
    SnapshotFile.Encoder json = new SnapshotFile.Encoder(false);
    Documents.forEachObject(
        rendered,
        (object, kind) -> {
          Item item = reader.read(object, kind);
          if (item != null) {
            sha.update(json.encode(item));
          }
        });
  }
}
