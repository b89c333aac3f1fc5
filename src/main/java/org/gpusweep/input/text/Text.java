package org.gpusweep.input.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.gpusweep.model.InputException;

/**
 * The text of a file, whatever its name: gzip is undone, and UTF-8, UTF-16 and UTF-32 are told
 * apart with or without a byte-order mark.
 *
 * <p>Bytes that are not valid become U+FFFD, and readers refuse only a value that they use and that
 * {@link #isDamaged}. So a title or a comment in an old Windows encoding does no harm.
 */
public final class Text {
  /** The cause to give for a value that {@link #isDamaged}. */
  public static final String DAMAGED = "holds bytes that are not UTF-8; save the file as UTF-8";

  /** Pasting from a web page leaves these, and YAML does not take them for spaces. */
  static final String NO_BREAK_SPACE = "\u00a0";

  private static final int BUFFER = 1 << 16;
  private static final int SNIFFED_BYTES = 512;
  private static final int MAX_QUOTED = 60;

  /** Deflate cannot expand its input by more than this. */
  private static final int MAX_GZIP_RATIO = 1032;

  private Text() {}

  /** The whole of a small file. */
  public static String read(Source source) {
    String text = head(source, Limits.MAX_OBJECT_CHARS + 1);
    if (text.length() > Limits.MAX_OBJECT_CHARS) {
      throw new InputException(
          source.label() + ": " + Limits.exceeded(Limits.MAX_OBJECT_CHARS, "characters"));
    }
    return text;
  }

  /** The start of a file, from which to recognise it. */
  public static String head(Source source, int maxChars) {
    try (Reader reader = open(source)) {
      StringBuilder text = new StringBuilder();
      char[] buffer = new char[8192];
      while (text.length() < maxChars) {
        int count = reader.read(buffer, 0, Math.min(buffer.length, maxChars - text.length()));
        if (count < 0) {
          break;
        }
        text.append(buffer, 0, count);
      }
      return text.toString();
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  /** Whether a value holds the mark of bytes that could not be decoded. */
  public static boolean isDamaged(String value) {
    return value.indexOf(0xFFFD) >= 0;
  }

  /**
   * A user's text for a one-line message: in quotes, cut short, with invisible characters shown.
   */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    text.codePoints().limit(MAX_QUOTED).forEach(point -> appendVisibly(quoted, point));
    boolean cut = text.codePointCount(0, text.length()) > MAX_QUOTED;
    return quoted.append(cut ? "...'" : "'").toString();
  }

  /** The text with line breaks and other invisible characters written as escapes. */
  static String oneLine(String text) {
    StringBuilder line = new StringBuilder();
    text.codePoints().forEach(point -> appendVisibly(line, point));
    return line.toString();
  }

  private static void appendVisibly(StringBuilder to, int point) {
    int type = Character.getType(point);
    if (type == Character.CONTROL
        || type == Character.FORMAT
        || (Character.isSpaceChar(point) && point != ' ')) {
      to.append(point == '\n' ? "\\n" : String.format(Locale.ROOT, "\\u%04X", point));
    } else {
      to.appendCodePoint(point);
    }
  }

  static TextReader open(Source source) throws IOException {
    InputStream in = bytes(source);
    try {
      in.mark(SNIFFED_BYTES);
      String start = new String(in.readNBytes(SNIFFED_BYTES), ISO_8859_1);
      in.reset();
      return new TextReader(source.label(), new InputStreamReader(in, charset(source, start)));
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  /**
   * Refuses a file that is too large, before parsing spends time and memory on it.
   *
   * @return a bound on its size after decompression
   */
  static long checkSize(Source source, long maxBytes) throws IOException {
    boolean gzip;
    try (InputStream in = new BufferedInputStream(source.open(), 2)) {
      gzip = isGzip(in);
    }
    long size = source.sizeBytes();
    if (size > maxBytes) {
      throw source.tooLarge(maxBytes);
    }
    long allowed =
        Math.min(maxBytes, Math.max(Limits.FREE_GZIP_BYTES, size * Limits.MAX_GZIP_EXPANSION));
    if (!gzip || size * MAX_GZIP_RATIO <= allowed) {
      return gzip ? size * MAX_GZIP_RATIO : size;
    }
    long expanded = 0;
    try (InputStream in = bytes(source)) {
      byte[] buffer = new byte[BUFFER];
      for (int count = 0; count >= 0 && expanded <= allowed; count = in.read(buffer)) {
        expanded += count;
      }
    }
    if (expanded > maxBytes) {
      throw source.tooLarge(maxBytes);
    }
    if (expanded > allowed) {
      String cause = Limits.exceeded(Limits.MAX_GZIP_EXPANSION, "times");
      throw new InputException(source.label() + ": gzip expands it " + cause);
    }
    return expanded;
  }

  private static InputStream bytes(Source source) throws IOException {
    InputStream in = new BufferedInputStream(source.open(), BUFFER);
    try {
      return isGzip(in) ? new BufferedInputStream(new Gunzip(in), BUFFER) : in;
    } catch (IOException e) {
      in.close();
      throw Gunzip.damaged(e);
    }
  }

  private static boolean isGzip(InputStream in) throws IOException {
    in.mark(2);
    boolean gzip = in.read() == 0x1f && in.read() == 0x8b;
    in.reset();
    return gzip;
  }

  /** Judges by the first bytes, each given as one character. */
  private static Charset charset(Source source, String start) {
    String binary = binaryFormat(start);
    if (!binary.isEmpty()) {
      throw new InputException(source.label() + ": is " + binary);
    }
    if (start.startsWith("\377\376\0\0") || start.startsWith("\0\0\376\377")) {
      return Charset.forName(start.charAt(0) == 0 ? "UTF-32BE" : "UTF-32LE");
    }
    if (start.startsWith("\377\376") || start.startsWith("\376\377")) {
      return start.charAt(0) == 0xFF ? UTF_16LE : UTF_16BE;
    }
    int[] zeros = new int[2];
    for (int i = 0; i < start.length(); i++) {
      zeros[i % 2] += start.charAt(i) == 0 ? 1 : 0;
    }
    int most = Math.max(zeros[0], zeros[1]);
    if (most * 50 <= start.length()) {
      return UTF_8; // A stray zero is reported with its line.
    }
    // In UTF-16 every other byte of ASCII text is zero.
    if (most * 4 > start.length() && Math.min(zeros[0], zeros[1]) * 8 < most) {
      return zeros[0] == most ? UTF_16BE : UTF_16LE;
    }
    throw new InputException(source.label() + ": is a binary file, not CSV, YAML or JSON");
  }

  private static String binaryFormat(String start) {
    if (start.startsWith("PK\3\4") || start.startsWith("\320\317\021\340")) {
      return "a workbook or a zip archive; save it as CSV, or unpack it";
    }
    if (start.startsWith("PAR1\25")) {
      return "a Parquet file; export it as CSV";
    }
    if (start.startsWith("ustar", 257) && start.indexOf(0) >= 0) {
      return "a tar archive; unpack it";
    }
    if (start.startsWith("\050\265\057\375")
        || start.startsWith("\3757zXZ")
        || (start.startsWith("BZh") && start.startsWith("1AY&SY", 4))) {
      return "compressed with zstd, xz or bzip2; unpack it, or use gzip";
    }
    return start.startsWith("\037\213") ? "compressed with gzip twice; unpack it once" : "";
  }

  /** Says that the gzip data is at fault, and reads all members of a concatenated file. */
  private static final class Gunzip extends GZIPInputStream {
    Gunzip(InputStream in) throws IOException {
      super(new NeverIdle(in), BUFFER);
    }

    static IOException damaged(IOException e) {
      return new IOException("its gzip data is damaged or cut short", e);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      try {
        return super.read(buffer, offset, length);
      } catch (EOFException | ZipException e) {
        throw damaged(e);
      }
    }
  }

  /** The JDK looks for a further gzip member only while {@code available} is above zero. */
  private static final class NeverIdle extends FilterInputStream {
    NeverIdle(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }
}
