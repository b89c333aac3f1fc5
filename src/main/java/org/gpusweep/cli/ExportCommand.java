package org.gpusweep.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.spec.Policy;
import org.gpusweep.input.kube.Manifests;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Node;
import org.gpusweep.model.Suggestions;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.simon.SchedulerExport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code export} command. */
@Command(name = "export", description = "Write a policy as a configuration for kube-scheduler.")
final class ExportCommand implements Callable<Integer> {
  private enum Form {
    YAML,
    JSON
  }

  @Parameters(
      index = "0",
      paramLabel = "POLICY",
      description = "A policy, as --policy takes it, or as the results in DIR name it.")
  private String name = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "DIR",
      description = "A result folder, or a job file, that defines the policy.")
  private @Nullable String definedIn;

  @Option(
      names = "--cluster",
      paramLabel = "FILE",
      description = "Also score the GPU resources of these nodes, such as MIG instances.")
  private @Nullable String cluster;

  @Option(
      names = "--scheduler-name",
      paramLabel = "NAME",
      description = "For a second scheduler beside the cluster's own. Default: default-scheduler.")
  private String schedulerName = SchedulerExport.DEFAULT_SCHEDULER;

  @Option(
      names = "--kubeconfig",
      paramLabel = "PATH",
      description = "The kubeconfig that the scheduler is to use. It is named, and not read.")
  private @Nullable String kubeconfig;

  @Option(names = "--format", paramLabel = "FORMAT", description = "yaml (the default) or json.")
  private Form form = Form.YAML;

  @Mixin private PluginJars plugins;
  @Mixin private Console console;

  @Override
  public Integer call() {
    if (!schedulerName.matches("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?")) {
      throw new InputException(
          "--scheduler-name: expected lower-case letters, digits, - and ., not "
              + Text.quote(schedulerName));
    }
    Map<String, Object> file = SchedulerExport.of(policy(), schedulerName, gpus(), kubeconfig);
    if (form == Form.JSON) {
      console.out().println(new ObjectMapper().valueToTree(file).toPrettyString());
    } else {
      console.out().print(SchedulerExport.yaml(file));
    }
    return Main.DONE;
  }

  private Policy policy() {
    if (definedIn == null) {
      List<Policy> all = policiesOf(JobSpec.empty().with("policy", name));
      if (all.size() > 1) {
        throw new InputException("export takes one policy, but these are " + all.size());
      }
      return all.get(0);
    }
    Source source = Source.of(definedIn);
    ResultFolder folder = source.isFolder() ? ResultFolder.open(definedIn) : null;
    byte[] job = folder == null ? null : folder.resolvedJob().getBytes(StandardCharsets.UTF_8);
    List<Policy> all =
        new ArrayList<>(
            policiesOf(JobSpec.read(job == null ? source : Source.ofBytes(definedIn, job))));
    Registry registry = plugins.registry();
    if (registry.names().contains(name)) {
      all.add(registry.policy(name));
    }
    Policy found = all.stream().filter(each -> each.name().equals(name)).findFirst().orElse(null);
    boolean ran = folder != null && folder.manifest().policies().contains(name);
    if (found != null && (!ran || isAsItRan(found, Objects.requireNonNull(folder)))) {
      return found;
    }
    throw new InputException(
        ran
            ? (definedIn + ": its latest job does not define " + Text.quote(name) + " as it ran;")
                + " name the job file or the scheduler's file that does"
            : Suggestions.unknown("policy", name, all.stream().map(Policy::name).toList()));
  }

  private boolean isAsItRan(Policy policy, ResultFolder folder) {
    String digest = JobSpec.digestOf(policy, plugins.registry());
    return folder.manifest().digests().contains(new Manifest.Digest("policy", name, digest));
  }

  private List<Policy> policiesOf(JobSpec job) {
    return job.policies(plugins.registry(), console::warn);
  }

  private Set<String> gpus() {
    Set<String> own = new TreeSet<>();
    Set<String> instances = new TreeSet<>();
    for (Node node :
        cluster == null ? List.<Node>of() : Manifests.read(Source.of(cluster)).nodes()) {
      own.addAll(List.of(node.type().gpuResource().split("\\|", -1)));
      node.type().layout().parts().stream()
          .filter(GpuLayout.Part::mig)
          .forEach(part -> instances.add(part.resource()));
    }
    if (!instances.isEmpty()) {
      console.warn(
          "kube-scheduler scores a MIG pod by the node's instances of its own size, and a run by"
              + " all of the node's GPUs, so such pods may land elsewhere than simulated");
    }
    Set<String> all = new LinkedHashSet<>(SchedulerExport.GPUS);
    all.addAll(own);
    all.addAll(instances);
    all.remove("");
    return all;
  }
}
