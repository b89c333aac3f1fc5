package org.gpusweep.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.jspecify.annotations.Nullable;

/** A Parquet file, a row group at a time, with each value as a CSV file would spell it. */
public final class ParquetSheet implements Sheet {
  private final Source source;
  private final ParquetFileReader file;
  private final MessageType schema;
  private final List<String> columns;

  /** pandas stores a duration as a bare number, and its unit apart. */
  private final Map<String, String> durationUnits = new HashMap<>();

  private @Nullable RecordReader<Group> records;
  private @Nullable Group row;
  private long rowsLeftInGroup;
  private int rowNumber;

  private ParquetSheet(Source source) throws IOException {
    this.source = source;
    file =
        ParquetFileReader.open(
            new Stored(source),
            HadoopReadOptions.builder(new Configuration(false))
                .usePageChecksumVerification(true)
                .build());
    schema = file.getFileMetaData().getSchema();
    columns = schema.getFields().stream().map(type -> CsvHeader.normalise(type.getName())).toList();
    String pandas = file.getFileMetaData().getKeyValueMetaData().getOrDefault("pandas", "{}");
    for (JsonNode column : new ObjectMapper().readTree(pandas).path("columns")) {
      String[] type = column.path("numpy_type").asText().split("[\\[\\]]", 0);
      if (type.length == 2 && (type[0].equals("timedelta64") || type[0].equals("duration"))) {
        durationUnits.put(column.path("field_name").asText(), type[1]);
      }
    }
  }

  /** Opens a file, unless it has too many rows. */
  public static Sheet open(Source source, int maxRows, String unit) {
    ParquetSheet sheet;
    try {
      sheet = new ParquetSheet(source);
    } catch (IOException | RuntimeException e) {
      throw damaged(source, e);
    }
    if (sheet.file.getRecordCount() > maxRows) {
      sheet.close();
      throw new InputException(source.label() + ": " + Limits.exceeded(maxRows, unit));
    }
    return sheet;
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    try {
      while (records == null || rowsLeftInGroup == 0) {
        PageReadStore pages = file.readNextRowGroup();
        if (pages == null) {
          return false;
        }
        records =
            new ColumnIOFactory(file.getFileMetaData().getCreatedBy())
                .getColumnIO(schema)
                .getRecordReader(pages, new GroupRecordConverter(schema));
        rowsLeftInGroup = pages.getRowCount();
      }
      row = records.read();
    } catch (IOException | RuntimeException | NoClassDefFoundError e) {
      throw damaged(source, e);
    }
    rowsLeftInGroup--;
    rowNumber++;
    return true;
  }

  @Override
  public String cell(int column) {
    if (row == null || column < 0 || row.getFieldRepetitionCount(column) == 0) {
      return "";
    }
    Type type = schema.getType(column);
    if (!type.isPrimitive() || type.isRepetition(Type.Repetition.REPEATED)) {
      throw InputException.at(
          file(),
          line(),
          columns.get(column),
          "holds a list or a structure, but one value is needed");
    }
    return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
      case INT32 -> whole(row.getInteger(column, 0), type);
      case INT64 -> whole(row.getLong(column, 0), type);
      case INT96 -> time(NanoTime.fromBinary(row.getInt96(column, 0)));
      case BINARY, FIXED_LEN_BYTE_ARRAY -> bytes(row.getBinary(column, 0).getBytes(), type);
      case BOOLEAN, FLOAT, DOUBLE -> row.getValueToString(column, 0);
    };
  }

  private String whole(long value, Type type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof TimestampLogicalTypeAnnotation time) {
      return Instant.EPOCH.plus(value, ChronoUnit.valueOf(time.getUnit().name())).toString();
    }
    if (meaning instanceof DateLogicalTypeAnnotation) {
      return LocalDate.ofEpochDay(value).toString();
    }
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return BigDecimal.valueOf(value, decimal.getScale()).stripTrailingZeros().toPlainString();
    }
    if (meaning instanceof IntLogicalTypeAnnotation size && !size.isSigned()) {
      return Long.toUnsignedString(size.getBitWidth() == Long.SIZE ? value : value & 0xFFFFFFFFL);
    }
    return value + durationUnits.getOrDefault(type.getName(), "");
  }

  private static String time(NanoTime time) {
    LocalDate day = LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, time.getJulianDay());
    return day.atStartOfDay().plusNanos(time.getTimeOfDayNanos()).toString();
  }

  private static String bytes(byte[] value, Type type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return new BigDecimal(new BigInteger(value), decimal.getScale())
          .stripTrailingZeros()
          .toPlainString();
    }
    if (meaning instanceof UUIDLogicalTypeAnnotation) {
      return type.asPrimitiveType().stringifier().stringify(Binary.fromConstantByteArray(value));
    }
    return Csv.trim(new String(value, UTF_8));
  }

  @Override
  public String file() {
    return source.label();
  }

  @Override
  public int line() {
    return Math.max(1, rowNumber);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  private static InputException damaged(Source source, Throwable failure) {
    String cause = Names.oneLine(String.valueOf(failure.getMessage()));
    return new InputException(source.label() + ": cannot be read as Parquet: " + cause, failure);
  }

  /** Any source, for a reader that seeks. */
  private record Stored(Source source) implements InputFile {
    @Override
    public long getLength() throws IOException {
      return source.sizeBytes();
    }

    @Override
    public SeekableInputStream newStream() {
      Reopened bytes = new Reopened(source);
      return new DelegatingSeekableInputStream(bytes) {
        @Override
        public long getPos() {
          return bytes.position;
        }

        @Override
        public void seek(long position) throws IOException {
          bytes.seek(position);
        }
      };
    }

    @Override
    public String toString() {
      return "it";
    }
  }

  private static final class Reopened extends ProxyInputStream {
    private final Source source;
    private long position;

    Reopened(Source source) {
      super(source.open());
      this.source = source;
    }

    void seek(long to) throws IOException {
      in.close();
      in = source.open();
      in.skipNBytes(to);
      position = to;
    }

    @Override
    protected void afterRead(int count) {
      position += Math.max(0, count);
    }
  }
}
