/**
 * The result folder: each table declared once, its Parquet files, and the log that publishes them
 * exactly once. The declarations load neither Parquet nor Hadoop, and nothing here needs Spark.
 */
@Internal
package org.gpusweep.study.results;

import org.gpusweep.model.Internal;
