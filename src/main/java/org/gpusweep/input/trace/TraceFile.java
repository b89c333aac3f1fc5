package org.gpusweep.input.trace;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Csv;
import org.gpusweep.input.text.CsvHeader;
import org.gpusweep.input.text.ParquetSheet;
import org.gpusweep.input.text.PartFiles;
import org.gpusweep.input.text.Sheet;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;

/** A file or folder that is to be read as a table, any number of times. */
record TraceFile(Source source, Listing listing, TraceOptions options) {
  private static final Pattern KUBERNETES_KEY =
      Pattern.compile("^[-\\s{\\[]{0,40}\"?(?:apiVersion|kind)\"?:", Pattern.MULTILINE);
  private static final Pattern YAML_START =
      Pattern.compile("[{\\[%]|//|---|-(?: |$)|[^,;\\t:]*+:(?:\\s|$)");

  /** What is neither a table nor YAML counts as a table, so that the error names the columns. */
  boolean isTable() {
    if (source.isFolder()) {
      return PartFiles.recognises(source);
    }
    if (source.isParquet()) {
      return true;
    }
    String head = Text.head(source, CsvHeader.SEARCHED_CHARS);
    int headerAt = CsvHeader.find(head, expectedNames(), 2).map(CsvHeader::offset).orElse(-1);
    if (headerAt >= 0) {
      // A manifest may hold or mention such columns, and a title may look like a key.
      Matcher key = KUBERNETES_KEY.matcher(head);
      char first = head.charAt(headerAt);
      boolean inManifest = key.find() && (key.start() <= headerAt || first == ' ' || first == '#');
      return !inManifest && first != '{' && first != '[';
    }
    return head.lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .findFirst()
        .map(line -> !YAML_START.matcher(line).lookingAt() && !KUBERNETES_KEY.matcher(head).find())
        .orElse(head.isBlank());
  }

  Sheet open() {
    if (options.format() == TraceFormat.SWF) {
      Csv.checkSize(source, 0, listing.maxRows(), listing.items());
      return new Swf(source);
    }
    Sheet sheet = source.isFolder() ? new PartFiles(source, this::openFile) : openFile(source);
    return options.format() == TraceFormat.SACCT ? new Sacct(sheet) : sheet;
  }

  private Sheet openFile(Source file) {
    if (file.isParquet()) {
      return ParquetSheet.open(file, listing.maxRows(), listing.items());
    }
    String head = Text.head(file, CsvHeader.SEARCHED_CHARS);
    if (head.isBlank()) {
      throw new InputException(file.label() + ": the file is empty");
    }
    CsvHeader header =
        CsvHeader.find(head, expectedNames(), 2)
            .or(() -> CsvHeader.find(head, likelyNames(), 1))
            .orElseThrow(
                () -> InputException.at(file.label(), 1, "no header found; " + expectedHeader()));
    Csv.checkSize(file, header.line(), listing.maxRows(), listing.items());
    // sacct quotes nothing, not even the name of a job that starts with a quote.
    boolean bare =
        options.format() == TraceFormat.SACCT
            && header.separator() == '|'
            && head.charAt(header.offset()) != '"';
    return Csv.open(file, header, !bare);
  }

  private String expectedHeader() {
    if (options.format() == TraceFormat.SACCT) {
      return Sacct.ADVICE;
    }
    List<String> names =
        options.format() == TraceFormat.OPENB
            ? TraceColumn.headers(listing.columns().stream().limit(4).toList())
            : options.format().needed();
    return ("expected columns such as " + String.join(", ", names))
        + ", separated by commas, semicolons or tabs"
        + (listing.setting().isEmpty() ? "" : "; for other names, set " + listing.setting())
        + (listing.equals(Listing.PODS) ? ", and for a scheduler's log, format" : "");
  }

  private Set<String> expectedNames() {
    Set<String> names = new HashSet<>(TraceColumn.headers(List.of(TraceColumn.values())));
    names.addAll(options.format().needed());
    for (String text : options.columns().values()) {
      MappedColumn.starts(text).forEach(start -> names.add(CsvHeader.normalise(start)));
    }
    names.remove("");
    return names;
  }

  private Set<String> likelyNames() {
    Set<String> names = expectedNames();
    listing.columns().forEach(column -> names.addAll(column.otherNames()));
    return names;
  }
}
