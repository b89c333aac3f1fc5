package org.gpusweep.engine.queue;

/** Everything that takes notes during a run. */
record Meters(Gauges gauges, WaitStatistics waits, AgentLoad agent, Unplaced unplaced) {}
