package org.gpusweep.study.job;

import org.gpusweep.engine.scenario.NodeGroups;
import org.gpusweep.engine.scenario.WhatIf;
import org.gpusweep.engine.spec.Input;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Values;
import org.gpusweep.input.trace.TraceOptions;
import org.jspecify.annotations.Nullable;

/**
 * All that decides what a file is read as, beside the file itself.
 *
 * @param template the node that a what-if adds, if any
 * @param catalog the nodes that an autoscaler may buy, if any
 */
record Reading(
    InputFile cluster,
    @Nullable InputFile template,
    @Nullable InputFile catalog,
    TraceOptions nodes,
    TraceOptions pods) {

  /** Whether a setting has a say in it. */
  static boolean dependsOn(Key<?> key) {
    return key.equals(CoreKeys.CLUSTER)
        || key.equals(WhatIf.TEMPLATE)
        || key.equals(NodeGroups.CATALOG)
        || TraceKeys.ALL.contains(key);
  }

  /** Equal for runs whose files are read alike. */
  static String nameOf(Values values) {
    Input<?> template = values.find(WhatIf.TEMPLATE);
    StringBuilder name = new StringBuilder(values.get(CoreKeys.CLUSTER).location());
    name.append('\n').append(template == null ? "" : template.location());
    Input<?> catalog = values.find(NodeGroups.CATALOG);
    name.append('\n').append(catalog == null ? "" : catalog.location());
    for (Key<?> key : TraceKeys.ALL) {
      name.append('\n').append(values.change(key));
    }
    return name.toString();
  }
}
