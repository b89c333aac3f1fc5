/**
 * How settings, result tables and objectives are declared. Each is declared once, beside the code
 * that it concerns, and job files, flags, Parquet files and rankings follow from that.
 */
@Internal
package org.gpusweep.engine.spec;

import org.gpusweep.model.Internal;
