package org.gpusweep.study.job;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.input.text.Source;

/** Job files beside a tiny trace, in one folder. */
public final class Jobs {
  public static final String NODES =
      "sn,cpu_milli,memory_mib,gpu,model\nn1,32000,65536,2,T4\nn2,32000,65536,2,V100\n";
  public static final String PODS =
      "name,cpu_milli,memory_mib,num_gpu,gpu_milli\n"
          + "a,4000,1024,1,500\nb,4000,1024,1,1000\nc,2000,1024,0,0\nd,8000,2048,2,1000\n";

  /** The first two lines of a job. */
  public static final String INPUTS = "cluster: nodes.csv\nworkload: pods.csv\n";

  private final Path folder;

  public Jobs(Path folder) {
    this.folder = folder;
    write("nodes.csv", NODES);
    write("pods.csv", PODS);
  }

  public Path write(String name, String text) {
    try {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  JobSpec job(String text) {
    return JobSpec.read(Source.of(write("job.yaml", text)));
  }

  /** The grid of a job with the tiny inputs and these further lines. */
  Grid grid(String lines) {
    return job(INPUTS + lines).grid(Registry.builtIn());
  }

  static List<String> ids(Grid grid) {
    return IntStream.range(0, grid.size()).mapToObj(i -> grid.run(i).id()).toList();
  }

  static List<Object> cells(Grid grid, String column) {
    return IntStream.range(0, grid.size()).mapToObj(i -> grid.run(i).cell(column)).toList();
  }

  static List<String> columns(Grid grid) {
    return grid.columns().stream().map(Grid.Column::name).toList();
  }
}
