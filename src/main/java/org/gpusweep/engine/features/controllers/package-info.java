/** What Jobs and ResourceQuotas do to their pods as time passes. */
@Internal
package org.gpusweep.engine.features.controllers;

import org.gpusweep.model.Internal;
