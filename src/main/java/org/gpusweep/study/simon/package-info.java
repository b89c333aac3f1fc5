/** The files of simon, the FGD paper's simulator: its two configuration files and its snapshots. */
@Internal
package org.gpusweep.study.simon;

import org.gpusweep.model.Internal;
