package org.gpusweep.study.results;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Field;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file. With no rows, it still has its columns. */
public final class RowWriter implements Closeable {
  /** What a task holds in memory for each table, at most. */
  private static final long ROW_GROUP_BYTES = 16L << 20;

  private final OutputStream stream;
  private final Counted counted;
  private final ParquetWriter<Object[]> writer;

  /** Closing the writer closes the stream. */
  public RowWriter(OutputStream stream, List<Field> fields) throws IOException {
    this.stream = stream;
    counted = new Counted(stream);
    Builder builder = new Builder(counted, fields);
    // Measured figures seldom repeat, so a dictionary of them would be built in vain.
    fields.stream()
        .filter(field -> field.type() == ColumnType.NUMBER)
        .forEach(field -> builder.withDictionaryEncoding(field.name(), false));
    writer =
        builder
            // Without Hadoop's defaults, whose XML takes longer to parse than a batch to write.
            .withConf(new Configuration(false))
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withSizeStatisticsEnabled(false)
            .build();
  }

  /** The cells are those of the fields, in order. The array may be reused. */
  public void write(@Nullable Object[] cells) throws IOException {
    writer.write(cells);
  }

  /** The file's size, once it is closed. */
  public long bytes() {
    return counted.position;
  }

  @Override
  public void close() throws IOException {
    try (stream) {
      writer.close();
    }
  }

  /** Gives the file up, after a fault that the caller is reporting already. */
  void abandon() {
    IOUtils.closeStream(stream);
  }

  private static Type typeOf(Field field) {
    return switch (field.type()) {
      case TEXT ->
          Types.optional(BINARY).as(LogicalTypeAnnotation.stringType()).named(field.name());
      case WHOLE -> Types.optional(INT64).named(field.name());
      case NUMBER -> Types.optional(DOUBLE).named(field.name());
      case FLAG -> Types.optional(BOOLEAN).named(field.name());
      case WHOLE_LIST -> Types.optionalList().requiredElement(INT64).named(field.name());
    };
  }

  private static final class Builder extends ParquetWriter.Builder<Object[], Builder> {
    private final List<Field> fields;

    Builder(OutputFile file, List<Field> fields) {
      super(file);
      this.fields = fields;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, but abstract.
    protected WriteSupport<Object[]> getWriteSupport(Configuration configuration) {
      return new Cells(fields);
    }
  }

  private static final class Cells extends WriteSupport<Object[]> {
    private final Field[] fields;

    // Most text repeats the row before, as the run's keys do, and is then encoded only once.
    private final String[] lastText;
    private final Binary[] lastBinary;

    @SuppressWarnings("NullAway.Init") // Parquet calls prepareForWrite first.
    private RecordConsumer out;

    Cells(List<Field> fields) {
      this.fields = fields.toArray(Field[]::new);
      lastText = new String[fields.size()];
      lastBinary = new Binary[fields.size()];
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, but abstract.
    public WriteContext init(Configuration configuration) {
      List<Type> types = List.of(fields).stream().map(RowWriter::typeOf).toList();
      return new WriteContext(new MessageType("gpusweep", types), Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
      out = consumer;
    }

    @Override
    public void write(Object[] cells) {
      out.startMessage();
      for (int i = 0; i < fields.length; i++) {
        Object cell = cells[i];
        if (cell != null) {
          out.startField(fields[i].name(), i);
          switch (fields[i].type()) {
            case TEXT -> out.addBinary(binary(i, (String) cell));
            case WHOLE -> out.addLong((Long) cell);
            case NUMBER -> out.addDouble((Double) cell);
            case FLAG -> out.addBoolean((Boolean) cell);
            case WHOLE_LIST -> list((List<?>) cell);
          }
          out.endField(fields[i].name(), i);
        }
      }
      out.endMessage();
    }

    private Binary binary(int column, String text) {
      if (!text.equals(lastText[column])) {
        lastText[column] = text;
        lastBinary[column] = Binary.fromConstantByteArray(text.getBytes(StandardCharsets.UTF_8));
      }
      return lastBinary[column];
    }

    private void list(List<?> elements) {
      out.startGroup();
      if (!elements.isEmpty()) {
        out.startField("list", 0);
        for (Object element : elements) {
          out.startGroup();
          out.startField("element", 0);
          out.addLong((Long) element);
          out.endField("element", 0);
          out.endGroup();
        }
        out.endField("list", 0);
      }
      out.endGroup();
    }
  }

  /** A stream as the file that Parquet wants. */
  private static final class Counted extends DelegatingPositionOutputStream implements OutputFile {
    private long position;

    Counted(OutputStream stream) {
      super(stream);
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      getStream().write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
      write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      getStream().write(bytes, offset, length);
      position += length;
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
