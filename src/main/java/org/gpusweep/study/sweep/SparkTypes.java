package org.gpusweep.study.sweep;

import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.gpusweep.engine.spec.Field;

/** The tables' columns in Spark SQL's terms. */
final class SparkTypes {
  private SparkTypes() {}

  static StructType schema(List<Field> fields) {
    StructType schema = new StructType();
    for (Field field : fields) {
      schema = schema.add(field.name(), typeOf(field));
    }
    return schema;
  }

  static DataType typeOf(Field field) {
    return switch (field.type()) {
      case TEXT -> DataTypes.StringType;
      case WHOLE -> DataTypes.LongType;
      case NUMBER -> DataTypes.DoubleType;
      case FLAG -> DataTypes.BooleanType;
      case WHOLE_LIST -> DataTypes.createArrayType(DataTypes.LongType);
    };
  }
}
