package org.gpusweep.model;

import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a package, type or member that is public for gpusweep's own use and may change. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
public @interface Internal {}
