package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;

/**
 * A snapshot that is being written: a JSON {@code List} if its name ends in {@code .json}, and YAML
 * documents otherwise. It appears under its name only when it is whole.
 */
final class SnapshotFile implements AutoCloseable {
  /** The kind of the last object, which carries the warnings of the import. */
  static final String NOTES_KIND = "GpusweepSnapshot";

  private final Path target;
  private final Path partial;
  private final FileChannel channel;
  private final boolean yaml;
  private final Encoder encoder;
  private long written;

  /** Writes what was bound of an object. */
  static final class Encoder {
    private final ObjectMapper mapper;

    Encoder(boolean yaml) {
      mapper =
          yaml
              ? new ObjectMapper(new YAMLFactory().disable(YAMLGenerator.Feature.SPLIT_LINES))
              : new ObjectMapper();
      mapper.setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);
    }

    byte[] encode(Item item) {
      ObjectNode object = header(item.kind().apiVersion, item.kind().word);
      object.setAll(mapper.<ObjectNode>valueToTree(item.object()));
      return encode(object);
    }

    private ObjectNode header(String apiVersion, String kind) {
      return mapper.createObjectNode().put("apiVersion", apiVersion).put("kind", kind);
    }

    private byte[] encode(ObjectNode object) {
      try {
        return mapper.writeValueAsBytes(object);
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  SnapshotFile(Path target) throws IOException {
    this.target = target;
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new IOException("it is not a plain file");
    }
    String name = target.getFileName().toString();
    yaml = !name.toLowerCase(Locale.ROOT).endsWith(".json");
    encoder = new Encoder(yaml);
    partial = target.resolveSibling("." + name + "." + ProcessHandle.current().pid() + ".partial");
    channel = FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    partial.toFile().deleteOnExit();
    write(yaml ? "" : "{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[\n");
  }

  void add(Item item) {
    write(encoder.encode(item));
    write(yaml ? "" : ",\n");
  }

  long position() {
    return written;
  }

  /** Forgets what was added after a {@link #position}. */
  void rewind(long position) {
    written = position;
    try {
      channel.truncate(position);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void finish(List<String> warnings) throws IOException {
    ObjectNode notes = encoder.header("gpusweep/v1", NOTES_KIND);
    warnings.forEach(notes.putArray("warnings")::add);
    write(encoder.encode(notes));
    write(yaml ? "" : "\n]}\n");
    channel.force(true);
    channel.close();
    Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
  }

  private void write(String text) {
    write(text.getBytes(UTF_8));
  }

  private void write(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    try {
      while (buffer.hasRemaining()) {
        written += channel.write(buffer);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(partial);
  }
}
