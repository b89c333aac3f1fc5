/**
 * The Spark driver and its tasks: batches of runs out, staged files back, and SQL over the tables.
 * No other package uses Spark.
 */
@Internal
package org.gpusweep.study.sweep;

import org.gpusweep.model.Internal;
