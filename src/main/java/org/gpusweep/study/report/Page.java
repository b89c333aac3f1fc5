package org.gpusweep.study.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.gpusweep.study.comparison.Finding;

/**
 * Puts the template, styles, scripts and data into one file. Its content security policy lets only
 * those scripts run, and lets nothing load.
 */
final class Page {
  private static final String ECHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";
  private static final List<String> SCRIPTS =
      List.of(
          "dom", "charts", "lines", "curves", "ranking", "waste", "queue", "axes", "map", "main");
  private static final Pattern SLOT = Pattern.compile("\\{\\{([a-z]+)}}");

  private Page() {}

  static String of(Finding finding, JsonNode data) {
    String echarts = resource(ECHARTS);
    String script =
        SCRIPTS.stream()
            .map(name -> resource(name + ".js"))
            .collect(Collectors.joining("\n", "'use strict';\n{\n", "}\n"));
    Map<String, String> slots =
        Map.of(
            "hashes", hash(echarts) + " " + hash(script),
            "style", resource("report.css"),
            "headline", escape(finding.headline()),
            "detail", escape(finding.detail()),
            // In JSON a < stands only in strings, where it might close the script element.
            "data", data.toString().replace("<", "\\u003c"),
            "echarts", echarts,
            "script", script);
    // One pass, so that a user's text is never taken for a slot.
    return SLOT.matcher(resource("page.html"))
        .replaceAll(slot -> Matcher.quoteReplacement(slots.getOrDefault(slot.group(1), "")));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static String hash(String script) {
    return "'sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(script)) + "'";
  }

  /** With the line ends that a browser would see, since it checks a script's hash on those. */
  private static String resource(String name) {
    try (InputStream in = Page.class.getResourceAsStream(name)) {
      if (in == null) {
        throw new IllegalStateException("the jar lacks " + name);
      }
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
