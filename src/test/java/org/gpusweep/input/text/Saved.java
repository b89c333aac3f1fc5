package org.gpusweep.input.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;

/** The ways in which one text can be saved, or damaged. */
public final class Saved {
  private static final String BOM = Character.toString(0xFEFF);

  private Saved() {}

  public static Source text(String name, String text) {
    return Source.ofBytes(name, text.getBytes(UTF_8));
  }

  /** The same text in every encoding and with every line end, by description. */
  public static Map<String, byte[]> encodings(String text) {
    Map<String, byte[]> forms = new LinkedHashMap<>();
    forms.put("UTF-8 with a mark", (BOM + text).getBytes(UTF_8));
    forms.put("two marks", (BOM + BOM + text).getBytes(UTF_8));
    for (Charset charset : List.of(UTF_16LE, UTF_16BE)) {
      forms.put(charset + " with a mark", (BOM + text).getBytes(charset));
    }
    forms.put("UTF-32", (BOM + text).getBytes(Charset.forName("UTF-32LE")));
    forms.put("CRLF", text.replace("\n", "\r\n").getBytes(UTF_8));
    forms.put("CR", text.replace("\n", "\r").getBytes(UTF_8));
    forms.put("mixed line ends", text.replaceFirst("\n", "\r\n").getBytes(UTF_8));
    forms.put("no last line end", text.stripTrailing().getBytes(UTF_8));
    forms.put("gzip", gzip(text.getBytes(UTF_8)));
    forms.put("gzip of UTF-16", gzip((BOM + text).getBytes(UTF_16LE)));
    int half = text.indexOf('\n', text.length() / 2) + 1;
    forms.put(
        "two gzip members",
        join(
            gzip(text.substring(0, half).getBytes(UTF_8)),
            gzip((BOM + text.substring(half)).getBytes(UTF_8))));
    return forms;
  }

  /** YAML as indented JSON, with every scalar as text. */
  public static String json(String yaml) {
    return new ObjectMapper().valueToTree(Documents.parse(yaml, "yaml").toPlain()).toPrettyString();
  }

  public static byte[] gzip(byte[] bytes) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  /** The text after a few random insertions, cuts, copies and changed bytes. */
  public static byte[] damaged(String text, List<String> pieces, Random random) {
    StringBuilder edited = new StringBuilder(text);
    for (int edits = 1 + random.nextInt(4); edits > 0 && !edited.isEmpty(); edits--) {
      int at = random.nextInt(edited.length());
      int end = Math.min(edited.length(), at + random.nextInt(12));
      String piece = pieces.get(random.nextInt(pieces.size()));
      switch (random.nextInt(8)) {
        case 0 -> edited.delete(at, end);
        case 1 -> edited.insert(random.nextInt(edited.length()), edited.substring(at, end));
        case 2 -> edited.setLength(at + 1);
        case 3, 4 -> edited.replace(at, end, piece);
        default -> edited.insert(at, piece);
      }
    }
    byte[] bytes = edited.toString().getBytes(random.nextInt(8) == 0 ? UTF_16LE : UTF_8);
    bytes = random.nextInt(8) == 0 ? gzip(bytes) : bytes;
    if (bytes.length > 0 && random.nextInt(5) == 0) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
    }
    return bytes;
  }

  private static byte[] join(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }
}
