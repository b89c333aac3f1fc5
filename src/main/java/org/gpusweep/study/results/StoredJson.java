package org.gpusweep.study.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import org.gpusweep.model.InputException;

/** The folder's own records as JSON. A key that a later release has added is passed over. */
final class StoredJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(SerializationFeature.INDENT_OUTPUT);

  private StoredJson() {}

  static byte[] write(Object value) throws IOException {
    return MAPPER.writeValueAsBytes(value);
  }

  /** Looks at the format's version first, since a later format may not parse as this one. */
  static <T> T read(byte[] bytes, Class<T> type, String name) {
    try {
      var tree = MAPPER.readTree(bytes);
      int version = tree.path("format_version").asInt(0);
      if (version > Manifest.FORMAT_VERSION) {
        throw new InputException(
            name
                + ": the folder has format "
                + version
                + ", and this gpusweep knows formats up to "
                + Manifest.FORMAT_VERSION
                + "; use a later release");
      }
      if (version < 1) {
        throw new IOException("no format_version");
      }
      return MAPPER.treeToValue(tree, type);
    } catch (IOException e) {
      throw new InputException(name + ": damaged, or not written by gpusweep", e);
    }
  }
}
