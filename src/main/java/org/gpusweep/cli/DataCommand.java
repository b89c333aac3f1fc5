package org.gpusweep.cli;

import picocli.CommandLine.Command;

/** The {@code data} command. */
@Command(
    name = "data",
    description = "Fetch the openb trace, or generate a synthetic one.",
    subcommands = {DataFetchCommand.class, DataGenerateCommand.class})
final class DataCommand {}
