package org.gpusweep.study.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A second opinion on result folders, which shares no code with the product. */
public final class DuckDb {
  private DuckDb() {}

  /** Each row's cells, joined by a bar. {@code {table}} stands for that table's glob. */
  public static List<String> rows(Path folder, String sql) {
    try (Connection connection = connect()) {
      return rows(connection, folder, sql);
    } catch (SQLException e) {
      throw new AssertionError(sql, e);
    }
  }

  /** The only cell of the only row. */
  public static String value(Path folder, String sql) {
    List<String> rows = rows(folder, sql);
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  /** Every table's rows, in order and without {@code cpu_ms}. */
  public static Map<String, List<String>> tables(Path folder) {
    Map<String, List<String>> tables = new TreeMap<>();
    try (Connection connection = connect()) {
      for (String table : tableFolders(folder)) {
        String sql = "select columns(c -> c <> 'cpu_ms') from {" + table + "} order by all";
        tables.put(table, rows(connection, folder, sql));
      }
    } catch (SQLException e) {
      throw new AssertionError(folder.toString(), e);
    }
    return tables;
  }

  public static List<String> tableFolders(Path folder) {
    return Arrays.stream(folder.toFile().listFiles(File::isDirectory))
        .map(File::getName)
        .filter(name -> !name.equals("_gpusweep"))
        .sorted()
        .toList();
  }

  private static Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:duckdb:;threads=1;autoinstall_known_extensions=false");
  }

  private static List<String> rows(Connection connection, Path folder, String sql)
      throws SQLException {
    String query = sql.replaceAll("\\{(\\w+)}", "'" + folder.toAbsolutePath() + "/$1/*.parquet'");
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      int columns = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= columns; i++) {
          cells.add("" + result.getObject(i));
        }
        rows.add(String.join("|", cells));
      }
    }
    return rows;
  }
}
