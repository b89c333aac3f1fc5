package org.gpusweep.input.text;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;

/**
 * The text of a file, whatever its name: gzip is undone, and it is UTF-8 unless a byte-order mark
 * says otherwise.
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
      StringWriter text = new StringWriter();
      IOUtils.copyLarge(reader, text, 0, maxChars);
      return text.toString();
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  /** The lines of a file, which may be as large as a CSV file. */
  public static BufferedReader lines(Source source) throws IOException {
    TextReader text = open(source);
    text.limitLines();
    return new BufferedReader(text, BUFFER);
  }

  /** Whether a value holds the mark of bytes that could not be decoded. */
  public static boolean isDamaged(String value) {
    return value.indexOf(0xFFFD) >= 0;
  }

  /**
   * A user's text for a one-line message: in quotes, cut short, with invisible characters shown.
   */
  public static String quote(String text) {
    return Names.quote(text);
  }

  static TextReader open(Source source) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(bytes(source))
            .setByteOrderMarks(UTF_32LE, UTF_32BE, UTF_16LE, UTF_16BE)
            .get();
    String charset = in.hasBOM() ? in.getBOMCharsetName() : "UTF-8";
    return new TextReader(source.label(), new InputStreamReader(in, charset));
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
    long expanded;
    try (InputStream in = bytes(source)) {
      expanded = IOUtils.skip(in, allowed + 1);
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
    return isGzip(in) ? new Gunzip(in) : in;
  }

  private static boolean isGzip(InputStream in) throws IOException {
    in.mark(2);
    byte[] start = in.readNBytes(2);
    in.reset();
    return GzipCompressorInputStream.matches(start, start.length);
  }

  /** All members of a gzip file, with errors that say that its data is at fault. */
  private static final class Gunzip extends ProxyInputStream {
    Gunzip(InputStream packed) throws IOException {
      super(packed);
      try {
        in =
            GzipCompressorInputStream.builder()
                .setInputStream(packed)
                .setDecompressConcatenated(true)
                .get();
      } catch (IOException e) {
        packed.close();
        handleIOException(e);
      }
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
      throw new IOException("its gzip data is damaged or cut short", e);
    }
  }
}
