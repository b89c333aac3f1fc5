package org.gpusweep.study.job;

import org.gpusweep.input.text.Source;

/**
 * A file or folder that a job reads.
 *
 * @param named the path, URI or glob as the user gave it
 */
public record NamedFile(String setting, String named, Source source) {}
