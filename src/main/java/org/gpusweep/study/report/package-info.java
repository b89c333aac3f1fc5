/**
 * A result folder as one HTML page. The tables are streamed into a bounded JSON document, which the
 * page's scripts draw with ECharts.
 */
@Internal
package org.gpusweep.study.report;

import org.gpusweep.model.Internal;
