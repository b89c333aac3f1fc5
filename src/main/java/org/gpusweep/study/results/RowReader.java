package org.gpusweep.study.results;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Field;
import org.jspecify.annotations.Nullable;

/** Reads some columns of one Parquet file, a row group at a time. A column it lacks is null. */
public final class RowReader implements Closeable {
  private final ParquetFileReader file;
  private final MessageType projection;
  private final List<String> columns;
  private final @Nullable ColumnReader[] readers;
  private long rowsLeftInGroup;

  public RowReader(InputFile input, List<String> columns) throws IOException {
    this.columns = columns;
    readers = new ColumnReader[columns.size()];
    file =
        ParquetFileReader.open(
            input,
            HadoopReadOptions.builder(new Configuration(false))
                .usePageChecksumVerification(true)
                .build());
    MessageType schema = file.getFileMetaData().getSchema();
    projection =
        new MessageType(
            schema.getName(),
            schema.getFields().stream().filter(type -> columns.contains(type.getName())).toList());
    file.setRequestedSchema(projection);
  }

  /** All the file's columns. */
  List<Field> fields() {
    return file.getFileMetaData().getSchema().getFields().stream()
        .map(type -> new Field(type.getName(), typeOf(type)))
        .toList();
  }

  private static ColumnType typeOf(Type type) {
    if (!type.isPrimitive()) {
      return ColumnType.WHOLE_LIST;
    }
    return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
      case INT64 -> ColumnType.WHOLE;
      case DOUBLE -> ColumnType.NUMBER;
      case BOOLEAN -> ColumnType.FLAG;
      default -> ColumnType.TEXT;
    };
  }

  /** The next row's cells, in the order asked for, or null at the end. */
  public @Nullable Object @Nullable [] next() throws IOException {
    while (rowsLeftInGroup == 0) {
      if (!nextGroup()) {
        return null;
      }
    }
    rowsLeftInGroup--;
    @Nullable Object[] cells = new Object[readers.length];
    for (int i = 0; i < cells.length; i++) {
      ColumnReader reader = readers[i];
      if (reader != null) {
        cells[i] = reader.getDescriptor().getMaxRepetitionLevel() > 0 ? list(reader) : one(reader);
      }
    }
    return cells;
  }

  private boolean nextGroup() throws IOException {
    PageReadStore pages = file.readNextRowGroup();
    if (pages == null) {
      return false;
    }
    ColumnReadStoreImpl store =
        new ColumnReadStoreImpl(
            pages,
            new DummyRecordConverter(projection).getRootConverter(),
            projection,
            file.getFileMetaData().getCreatedBy());
    for (ColumnDescriptor column : projection.getColumns()) {
      readers[columns.indexOf(column.getPath()[0])] = store.getColumnReader(column);
    }
    rowsLeftInGroup = pages.getRowCount();
    return true;
  }

  private static @Nullable Object one(ColumnReader reader) {
    ColumnDescriptor column = reader.getDescriptor();
    Object value = null;
    if (reader.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()) {
      value =
          switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case INT64 -> Long.valueOf(reader.getLong());
            case DOUBLE -> Double.valueOf(reader.getDouble());
            case BOOLEAN -> Boolean.valueOf(reader.getBoolean());
            default -> reader.getBinary().toStringUsingUTF8();
          };
    }
    reader.consume();
    return value;
  }

  private static @Nullable List<Object> list(ColumnReader reader) {
    boolean isNull = reader.getCurrentDefinitionLevel() == 0;
    List<Object> elements = new ArrayList<>();
    do {
      Object element = one(reader);
      if (element != null) {
        elements.add(element);
      }
    } while (reader.getCurrentRepetitionLevel() > 0);
    return isNull ? null : elements;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
