package org.gpusweep.queued;

import org.gpusweep.replay.Outcome;

/** What a queued replay gave. */
public record QueuedResult(Outcome outcome) {}
