package org.gpusweep.plugin;

/** Scores the nodes that a pod fits. An instance serves one run, on one thread. */
public sealed interface Plugin permits ScorePlugin, ClusterScorePlugin {}
