package org.gpusweep.bench;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.scheduler.Engine;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.testing.OpenbTrace;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One whole run on the default openb trace, from the seed to the result, with nothing reused. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 1, jvmArgsAppend = "-XX:+UseSerialGC")
public class EngineBenchmark {
  @Param({"fgd", "min-waste", "best-fit"})
  public String policy;

  @Param({"cached", "plain"})
  public String scheduler;

  private Simulator simulator;
  private org.gpusweep.testing.Setup settings;
  private int runs;

  @Setup
  public void read() {
    OpenbTrace openb = new OpenbTrace(Path.of(System.getProperty("openb")));
    settings = openb.paper("default").policy(Policy.of(policy));
    simulator =
        new Simulator(Registry.builtIn(), scheduler.equals("plain") ? Engine.PLAIN : Engine.CACHED);
  }

  @Benchmark
  public Result run() {
    return simulator.run(settings.seed(42 + runs++ % 10).build(), Set.of());
  }
}
