package org.gpusweep.cli;

import picocli.CommandLine.Option;

/** The flags of a command that writes a result folder. Mix them in with {@code @Mixin}. */
final class FolderOptions {
  @Option(names = "--overwrite", description = "Replace the results that the folder holds.")
  boolean overwrite;

  @Option(
      names = "--bundle",
      description =
          "Copy the inputs and plugins into the folder, so that it can be repeated anywhere.")
  boolean bundle;
}
