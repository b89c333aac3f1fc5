package org.gpusweep.study.results;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.gpusweep.study.sweep.Background;
import org.gpusweep.testing.Programs;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** SeaweedFS on 127.0.0.1, with one bucket and one pair of test keys. */
public final class S3Server implements AutoCloseable {
  private final int port = Programs.freePort();
  private final String bucket = "bucket-" + port;
  private final Background server;

  public S3Server(Path scratch) throws IOException {
    Path data = Files.createDirectory(scratch.resolve("seaweed"));
    Path keys =
        Files.writeString(
            scratch.resolve("s3.json"),
            """
            {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
              "credentials": [{"accessKey": "test-key", "secretKey": "test-secret"}]}]}
            """);
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.find("weed").toString(),
                "server",
                "-dir=" + data,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=32",
                "-volume.minFreeSpace=0",
                "-filer.localSocket=" + scratch.resolve("filer.sock"),
                "-s3",
                "-s3.config=" + keys,
                "-s3.ip.bind=127.0.0.1",
                "-s3.localSocket=" + scratch.resolve("s3.sock"),
                "-s3.port.iceberg=0",
                "-s3.port=" + port));
    for (String flag : List.of("master.port", "volume.port", "filer.port")) {
      command.add("-" + flag + "=" + Programs.freePort());
    }
    for (String part : List.of("master", "volume", "filer", "s3")) {
      command.add("-" + part + ".port.grpc=" + Programs.freePort());
    }
    server = new Background(new ProcessBuilder(command).directory(data.toFile()), scratch);
  }

  /** Waits for the server, and makes the bucket. */
  public void awaitBucket() throws IOException {
    server.awaitOutput("Start Seaweed S3 API Server");
    try (var client =
        S3Client.builder()
            .endpointOverride(URI.create("http://127.0.0.1:" + port))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .credentialsProvider(() -> AwsBasicCredentials.create("test-key", "test-secret"))
            .build()) {
      client.createBucket(request -> request.bucket(bucket));
    }
  }

  /** The endpoint, the region and the keys, so that the client looks for none of them elsewhere. */
  public Map<String, String> settings() {
    String s3a = "spark.hadoop.fs.s3a.";
    return Map.of(
        s3a + "endpoint", "http://127.0.0.1:" + port,
        s3a + "endpoint.region", "us-east-1",
        s3a + "path.style.access", "true",
        s3a + "connection.ssl.enabled", "false",
        s3a + "aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        s3a + "access.key", "test-key",
        s3a + "secret.key", "test-secret");
  }

  /** hadoop-aws and what it needs beyond Spark's own jars, from the tests' class path. */
  public static String clientJars() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(jar -> jar.matches(".*(/hadoop-aws/|/software/amazon/|/reactive-streams/).*"))
        .collect(Collectors.joining(","));
  }

  public String uri(String path) {
    return "s3a://" + bucket + "/" + path;
  }

  public Store store(String folder) throws IOException {
    return Location.of(uri(folder), settings()).open();
  }

  public boolean has(String path) {
    try {
      return store("").exists(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies every object under a prefix. */
  public void download(String folder, Path to) throws IOException {
    download(store(""), folder, to);
  }

  /** The same from any store. */
  public static void download(Store store, String folder, Path to) throws IOException {
    Files.createDirectories(to);
    for (Map.Entry<String, Long> child : store.list(folder).entrySet()) {
      String path = folder + "/" + child.getKey();
      if (child.getValue() == Store.FOLDER) {
        download(store, path, to.resolve(child.getKey()));
      } else {
        Files.write(to.resolve(child.getKey()), store.read(path));
      }
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
