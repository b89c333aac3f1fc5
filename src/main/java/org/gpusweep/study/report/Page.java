package org.gpusweep.study.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.gpusweep.study.comparison.NextSteps;

/**
 * Puts the template, styles, scripts and data into one file. Its content security policy lets only
 * those scripts run, and lets nothing load.
 */
final class Page {
  private static final String ECHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";
  private static final List<String> SHARED_SCRIPTS =
      List.of("dom", "saving", "looks", "charts", "map");
  private static final Map<String, List<String>> SCRIPTS =
      Map.of(
          "report",
          List.of("lines", "curves", "ranking", "waste", "queue", "axes", "tradeoffs", "main"),
          "status",
          List.of("status"));
  private static final Pattern SLOT = Pattern.compile("\\{\\{([a-z]+)}}");

  private Page() {}

  /** An entry of the first screen. One without text is left out. */
  record Fact(String title, List<NextSteps.Step> paragraphs) {
    static Fact of(String title, String text) {
      return new Fact(title, text.isEmpty() ? List.of() : List.of(new NextSteps.Step(text, "")));
    }

    private String html() {
      StringBuilder html = new StringBuilder("<dt>" + escape(title) + "</dt><dd>");
      for (NextSteps.Step one : paragraphs) {
        html.append("<p>").append(escape(one.text()));
        html.append(one.command().isEmpty() ? "" : " <code>" + escape(one.command()) + "</code>")
            .append("</p>");
      }
      return paragraphs.isEmpty() ? "" : html + "</dd>";
    }
  }

  /** The kind is {@code report} or {@code status}. */
  static String of(String kind, String headline, String detail, List<Fact> facts, JsonNode data) {
    String echarts = resource(ECHARTS);
    String script =
        Stream.concat(SHARED_SCRIPTS.stream(), Objects.requireNonNull(SCRIPTS.get(kind)).stream())
            .map(name -> resource(name + ".js"))
            .collect(Collectors.joining("\n", "'use strict';\n{\n", "}\n"));
    Map<String, String> slots =
        Map.of(
            "hashes",
            hash(echarts) + " " + hash(script),
            "style",
            resource("report.css"),
            "headline",
            escape(headline),
            "detail",
            escape(detail),
            "kind",
            kind,
            "facts",
            facts.stream().map(Fact::html).collect(Collectors.joining("\n")),
            // In JSON a < stands only in strings, where it might close the script element.
            "data",
            data.toString().replace("<", "\\u003c"),
            "echarts",
            echarts,
            "script",
            script);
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
