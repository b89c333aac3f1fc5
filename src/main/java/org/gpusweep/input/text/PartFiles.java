package org.gpusweep.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.gpusweep.model.InputException;

/**
 * A folder that Spark or pandas wrote, as one sheet. A partition's folder, such as {@code
 * team=vision}, gives its rows a further column.
 */
public final class PartFiles implements Sheet {
  private static final Pattern PART = Pattern.compile("part-.*\\.[ct]sv(\\.gz)?|.*\\.parquet");
  private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private final Source folder;
  private final Function<Source, Sheet> opener;
  private final Iterator<Source> parts;
  private final List<String> columns;
  private final List<String> warnings = new ArrayList<>();
  private Map<String, String> partition = Map.of();
  private Sheet part;

  /** Where each column stands in the current part; -1 for one that its path gives. */
  private int[] places;

  public PartFiles(Source folder, Function<Source, Sheet> opener) {
    this.folder = folder;
    this.opener = opener;
    for (Source child : folder.list()) {
      if (child.isFolder() && isBookkeeping(child.fileName())) {
        throw new InputException(
            (folder.label() + ": holds " + child.fileName() + ", so its files may be unfinished")
                + " or out of date; write the table to a new folder as plain Parquet");
      }
    }
    parts = dataFiles(folder).stream().filter(file -> !isEmpty(file)).iterator();
    if (!parts.hasNext()) {
      throw new InputException(folder.label() + ": its files are all empty");
    }
    part = open(parts.next());
    columns = columnsOfPart();
    places = placesInPart();
  }

  /** Whether a folder holds the parts of a table, and nothing else. */
  public static boolean recognises(Source folder) {
    List<Source> files = dataFiles(folder);
    return !files.isEmpty()
        && files.stream().allMatch(file -> PART.matcher(file.fileName()).matches());
  }

  private static List<Source> dataFiles(Source folder) {
    return folder.walk().stream()
        .filter(file -> pathOf(file, folder).stream().noneMatch(PartFiles::isBookkeeping))
        .toList();
  }

  private static boolean isBookkeeping(String name) {
    return name.startsWith("_") && !name.contains("=");
  }

  private static List<String> pathOf(Source file, Source folder) {
    return List.of(file.location().substring(folder.location().length()).split("/", 0));
  }

  private static boolean isEmpty(Source file) {
    return !file.isParquet() && Text.head(file, CsvHeader.SEARCHED_CHARS).isBlank();
  }

  private Sheet open(Source file) {
    partition = new LinkedHashMap<>();
    for (String step : pathOf(file.parent(), folder)) {
      String[] pair = step.split("=", 2);
      if (pair.length == 2) {
        // Only a percent sign before two hex digits is an escape.
        String value = pair[1].replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
        partition.put(
            CsvHeader.normalise(pair[0]),
            value.equals(NO_VALUE) ? "" : URLDecoder.decode(value, UTF_8));
      }
    }
    return opener.apply(file);
  }

  private List<String> columnsOfPart() {
    List<String> names = new ArrayList<>(part.columns());
    partition.keySet().stream().filter(name -> !part.columns().contains(name)).forEach(names::add);
    return names;
  }

  private int[] placesInPart() {
    return columns.stream().mapToInt(part.columns()::indexOf).toArray();
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    while (!part.next()) {
      if (!parts.hasNext()) {
        return false;
      }
      warnings.addAll(part.warnings());
      part.close();
      part = open(parts.next());
      if (!Set.copyOf(columnsOfPart()).equals(Set.copyOf(columns))) {
        throw InputException.at(
            file(), line(), "its columns differ from those of the folder's first file");
      }
      places = placesInPart();
    }
    return true;
  }

  @Override
  public String cell(int column) {
    if (column < 0) {
      return "";
    }
    return places[column] < 0
        ? partition.getOrDefault(columns.get(column), "")
        : part.cell(places[column]);
  }

  @Override
  public String file() {
    return part.file();
  }

  @Override
  public int line() {
    return part.line();
  }

  @Override
  public char separator() {
    return part.separator();
  }

  @Override
  public List<String> warnings() {
    List<String> all = new ArrayList<>(warnings);
    all.addAll(part.warnings());
    return all;
  }

  @Override
  public void close() {
    part.close();
  }
}
