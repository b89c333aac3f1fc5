package org.gpusweep.engine.spec;

import java.io.Serializable;

/** A column as a folder records it. */
public record Field(String name, ColumnType type) implements Serializable {}
