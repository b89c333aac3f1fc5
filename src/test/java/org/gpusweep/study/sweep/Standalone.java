package org.gpusweep.study.sweep;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.testing.Programs;

/** A real Spark standalone master and two workers of one core each, on 127.0.0.1. */
final class Standalone implements AutoCloseable {
  static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path scratch;
  private final Path home;
  private final int port = Programs.freePort();
  private final Background master;
  private final List<Background> workers = new ArrayList<>();
  private int started;

  Standalone(Path scratch) throws IOException {
    this.scratch = scratch;
    home = home();
    master = daemon("org.apache.spark.deploy.master.Master", "127.0.0.1", "--port=" + port);
  }

  /** Spark's installation. */
  static Path home() {
    String python = Programs.find("spark-submit").resolveSibling("python").toString();
    String where = "import importlib.util as u; print(u.find_spec('pyspark').origin)";
    return Path.of(Programs.run(python, "-c", where).out().strip()).getParent();
  }

  String url() {
    return "spark://127.0.0.1:" + port;
  }

  /** Starts workers until there are two. */
  void replenish() throws IOException {
    master.awaitOutput("I have been elected leader");
    while (workers.size() < 2) {
      String work = Files.createTempDirectory(scratch, "worker").toString();
      workers.add(
          daemon(
              "org.apache.spark.deploy.worker.Worker",
              // Spark makes a speculative copy only on a host of another name.
              started++ % 2 == 0 ? "127.0.0.1" : "localhost",
              "--cores=1",
              "--memory=3g",
              "--work-dir=" + work,
              url()));
    }
    workers.forEach(worker -> worker.awaitOutput("Successfully registered with master"));
  }

  /** SIGKILL for a worker and its executor. */
  void killAWorker() {
    workers.remove(0).close();
  }

  private Background daemon(String main, String host, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(home + "/bin/spark-class", main));
    command.addAll(List.of("--host", host, "--webui-port", "0"));
    for (String argument : arguments) {
      command.addAll(List.of(argument.split("=", 2)));
    }
    return new Background(onLoopback(new ProcessBuilder(command)), scratch);
  }

  /** With the settings that gpusweep ships. */
  ProcessBuilder submit(List<String> options, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(home + "/bin/spark-submit", "--master", url()));
    command.addAll(List.of("--properties-file", "conf/spark-defaults.conf"));
    settings().forEach(setting -> command.addAll(List.of("--conf", setting)));
    command.addAll(List.of("--driver-memory", "1g", "--driver-java-options", QUICK_JVM));
    command.addAll(options);
    command.add(Path.of("target/gpusweep.jar").toAbsolutePath().toString());
    command.addAll(arguments);
    return onLoopback(new ProcessBuilder(command));
  }

  /** The launcher, with {@code --master}. */
  ProcessBuilder launch(List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(Programs.launcher()));
    command.addAll(arguments);
    command.add("--master=" + url());
    settings().forEach(setting -> command.add("--conf=" + setting));
    ProcessBuilder builder = onLoopback(new ProcessBuilder(command));
    builder.environment().put("GPUSWEEP_JAVA_OPTS", QUICK_JVM + " -Djava.io.tmpdir=" + scratch);
    return builder;
  }

  static List<String> settings() {
    return List.of(
        "spark.driver.host=127.0.0.1",
        "spark.driver.bindAddress=127.0.0.1",
        "spark.ui.enabled=false",
        "spark.master.rest.enabled=false",
        "spark.executor.memory=1g",
        "spark.executor.extraJavaOptions=" + QUICK_JVM);
  }

  private ProcessBuilder onLoopback(ProcessBuilder builder) {
    return onLoopback(builder, home, scratch);
  }

  static ProcessBuilder onLoopback(ProcessBuilder builder, Path home, Path scratch) {
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME",
                "127.0.0.1",
                "SPARK_LOCAL_DIRS",
                scratch.toString(),
                "SPARK_DAEMON_JAVA_OPTS",
                QUICK_JVM + " -Dspark.master.rest.enabled=false",
                "AWS_EC2_METADATA_DISABLED",
                "true"));
    return builder;
  }

  @Override
  public void close() {
    workers.forEach(Background::close);
    master.close();
  }
}
