package org.gpusweep.study.comparison;

import java.util.List;

/** A table as the terminal and the report both show it, with the notes that go below it. */
public record TextRows(List<String> header, List<List<String>> rows, List<String> notes) {}
