package org.gpusweep.engine.advice.moves;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MoveCommandsTest {
  @TempDir Path folder;

  /** Two half-full nodes, and a pod that needs a whole one. */
  private static Site halves() {
    Site site = new Site("ml").host(8, 16, "a", "z").host(8, 16, "b", "z");
    site.add("old", 4, 1, 0).ageS = 7200;
    site.add("young", 4, 1, 1).ageS = 3600;
    site.add("big", 8, 1, -1);
    site.minMember = 1;
    return site;
  }

  private Finished run(String dump, Object... args) throws IOException {
    Path file = Files.writeString(folder.resolve("cluster.json"), dump);
    return Cli.run(Stream.concat(Stream.of(args), Stream.of("--cluster", file)).toArray());
  }

  private static JsonNode json(Finished finished) throws IOException {
    assertThat(finished.status()).as(finished.err()).isZero();
    return new ObjectMapper().readTree(finished.out());
  }

  @ParameterizedTest
  @ValueSource(strings = {"big", "ml/big", "big-2", "ml/big-2"})
  void theYoungerPodMoves(String name) throws IOException {
    JsonNode answer = json(run(halves().dump(), "unblock", name, "--format", "json"));
    assertThat(answer.get("moves").toString())
        .isEqualTo(
            "[{'pod':'young-1','namespace':'ml','from':'ml-n1','to':'ml-n0','gpus':4,'lost_gpu_hours':4}]"
                .replace('\'', '"'));
    assertThat(answer.get("possible").asBoolean() && answer.get("fewest").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "BARE, have no controller",
    "ASKS, ask not to be disrupted",
    "IN_GANG, are members of a running gang"
  })
  void aProtectedPodStaysForUnblockAndForDeschedulers(Site.Sort sort, String words)
      throws IOException {
    Site site = halves();
    Object[] deschedule = {"simulate", "--deschedule", "{policy: frag-multi-pod, ratio: 0.5}"};
    site.guests.get(0).sort = sort;
    assertThat(run(site.dump(), deschedule).out())
        .contains("ml/young-1 ", "After descheduling, 1 unplaced pod now fits: ml/big-2")
        .doesNotContain("old-0");
    site.guests.get(1).sort = sort;
    assertThat(run(site.dump(), "unblock", "big").out())
        .startsWith("No moves can start ml/big")
        .contains("2 " + words, "ml/old-0");
    assertThat(run(site.dump(), "unblock", "big", "--script").out())
        .endsWith("exit 1\n")
        .doesNotContain("kubectl");
    Finished idle = run(site.dump(), deschedule);
    assertThat(idle.out()).contains("no unplaced pod fits").doesNotContain("Evicted pod");
    assertThat(idle.out()).contains("2 pod(s) " + words);
  }

  @Test
  void movesCannotLiftAQuota() throws IOException {
    String gated =
        halves()
            .dump()
            .replace(
                "\"affinity\":{}},",
                "\"schedulingGates\":[{\"name\":\"kueue.x-k8s.io/admission\"}]},");
    assertThat(run(gated, "unblock", "big").out())
        .startsWith("No moves can start")
        .contains("Moves cannot lift a quota");
  }

  /** Only nodes 1 and 2 share a zone, and node 0 is empty. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    16 | false | 1 move would start ml/train. It is proved
    16 | true  | 2 moves would start ml/train. It is proved
    15 | false | it needs 16 nvidia.com/gpu of flavor f, and 15 are left to it
    """)
  void aQueuedJobNeedsItsQuotaAndThenRoomInOneDomain(int quota, boolean together, String answer)
      throws IOException {
    Site site =
        new Site("ml")
            .host(8, 16, "a", "y")
            .host(8, 16, "a", "z")
            .host(8, 16, "a", "z")
            .host(8, 16, "b", "z");
    site.add("one", 1, 1, 1);
    site.add("two", 1, 1, 2);
    String kueue =
        """
      {'apiVersion':'kueue.x-k8s.io/v1beta2','kind':'Topology','metadata':{'name':'t'},'spec':{'levels':[{'nodeLabel':'zone'},{'nodeLabel':'kubernetes.io/hostname'}]}},
      {'apiVersion':'kueue.x-k8s.io/v1beta2','kind':'ResourceFlavor','metadata':{'name':'f'},'spec':{'nodeLabels':{'pool':'a'},'topologyName':'t'}},
      {'apiVersion':'kueue.x-k8s.io/v1beta2','kind':'ClusterQueue','metadata':{'name':'q'},'spec':{'namespaceSelector':{},'resourceGroups':[
        {'coveredResources':['nvidia.com/gpu'],'flavors':[{'name':'f','resources':[{'name':'nvidia.com/gpu','nominalQuota':%s}]}]}]}},
      {'apiVersion':'kueue.x-k8s.io/v1beta2','kind':'LocalQueue','metadata':{'name':'main','namespace':'ml'},'spec':{'clusterQueue':'q'}},
      {'apiVersion':'batch/v1','kind':'Job','metadata':{'name':'train','namespace':'ml','labels':{'kueue.x-k8s.io/queue-name':'main'}},
       'spec':{'suspend':true,'parallelism':2,'completions':2,'template':{'metadata':{'annotations':{%s}},
        'spec':{'containers':[{'name':'c','resources':{'limits':{'nvidia.com/gpu':8}}}]}}}},
      """
            .formatted(quota, together ? "'kueue.x-k8s.io/podset-required-topology':'zone'" : "")
            .replace('\'', '"');
    String dump = site.dump().replace("\"items\":[", "\"items\":[" + kueue);
    assertThat(run(dump, "unblock", "train").out()).contains(answer);
    Path node = Files.writeString(folder.resolve("node.json"), site.node(0));
    assertThat(run(dump, "plan", "--catalog", node).out().contains("buying cannot lift a quota"))
        .isEqualTo(quota < 16);
  }

  @Test
  void aNameThatKubernetesWouldRefuseNeverReachesAScript() throws IOException {
    Finished refused =
        run(halves().dump().replace("young-1", "y; touch x"), "unblock", "big", "--script");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      unblock bigg | did you mean 'big'?
      unblock old-0 | is not pending
      unblock big --script --format json | either --script or
      unblock big --effort 0 | --effort
      drain pool=c | unknown pool 'c'
      drain ml-n0 --policy fgd,best-fit | takes one
      """)
  void badUsageIsRefusedInOneLine(String args, String cause) throws IOException {
    Finished refused = run(halves().dump(), (Object[]) args.split(" "));
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains(cause).hasLineCount(1);
  }

  @Test
  void aDrainKeepsEachKindOfHarmApart() throws IOException {
    Site site = halves();
    assertThat(run(site.dump(), "drain", "pool=a").out()).startsWith("Safe to drain ml-n0.");
    site.add("chat", 0, 1, 0);
    site.budgets.put("chat", 0);
    site.add("notebook", 0, 1, 0).sort = Site.Sort.BARE;
    site.add("agent", 0, 1, 0).sort = Site.Sort.DAEMON;
    site.add("held", 0, 1, 0).pool = "a";
    site.add("shy", 0, 1, 0).sort = Site.Sort.ASKS;
    site.add("worker", 0, 1, 0).sort = Site.Sort.IN_GANG;
    JsonNode answer = json(run(site.dump(), "drain", "pool=a", "--format", "json"));
    assertThat(
            Stream.of(
                    "safe",
                    "blocked",
                    "lost",
                    "unplaced",
                    "protected",
                    "already_pending",
                    "jobs_interrupted")
                .map(field -> answer.get(field).toString().replace("\"", "")))
        .containsExactly(
            "false", "[chat-3]", "[notebook-4]", "[held-6]", "[shy-7]", "[big-2]", "[old]");
    assertThat(run(site.dump(), "drain", "pool=a", "--fail-if", "safe == false").status())
        .isEqualTo(3);
  }

  /** A cluster like {@link #halves}, in which only the pod x, on the first node, could move. */
  private static String withPodOf(String apiVersion, String kind, String more) {
    Site site = halves();
    site.guests.get(1).sort = Site.Sort.BARE;
    site.guests.remove(0);
    String pod =
        """
        {'apiVersion':'v1','kind':'Pod','metadata':{'name':'x','namespace':'ml','labels':{'app':'x'},
          'ownerReferences':[{'apiVersion':'%s','kind':'%s','name':'o','controller':true}]},
         'spec':{'nodeName':'ml-n0','containers':[{'name':'c','resources':{'limits':{'nvidia.com/gpu':2}}}]}},
        """;
    return site.dump()
        .replace(
            "\"items\":[",
            "\"items\":[" + (pod.formatted(apiVersion, kind) + more).replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "argoproj.io/v1alpha1 | Workflow | kind, 'Workflow', is not modelled | x",
        "batch/v1 | Job | its Job is not in the input | o"
      })
  void aPodThatMayNotComeBackIsWarnedOfAndInterruptsAJob(
      String api, String kind, String cause, String job) throws IOException {
    String dump = withPodOf(api, kind, "");
    String warning = "pod ml/x is taken to be made again, but may be lost";

    assertThat(run(dump, "unblock", "big", "--script").out())
        .contains("# Warning: " + warning, cause, "evict ml x");
    Finished drain = run(dump, "drain", "ml-n0", "--format=json");
    assertThat(drain.err()).contains(warning, cause);
    assertThat(json(drain).get("jobs_interrupted").toString()).isEqualTo("[\"" + job + "\"]");
    assertThat(run(withPodOf("apps/v1", "ReplicaSet", ""), "drain", "ml-n0").err())
        .doesNotContain(warning);
  }

  /** A Job has three pods on the first node and one on the second, which no moves can clear. */
  @ParameterizedTest
  @CsvSource({"3, 3 moves would, 0, 3", "2, No moves can, 3, 4"})
  void aJobIsNotEvictedMoreOftenThanItHasRetries(int retries, String moves, int lost, int gpus)
      throws IOException {
    Site site = halves();
    site.guests.get(1).sort = Site.Sort.BARE;
    site.guests.remove(0);
    String spec = "'containers':[{'name':'c','resources':{'limits':{'nvidia.com/gpu':1}}}]";
    StringBuilder items =
        new StringBuilder(
            "{'apiVersion':'batch/v1','kind':'Job','metadata':{'name':'j','namespace':'ml'},'status':{'failed':1},'spec':{'parallelism':4,'backoffLimit':%d,'template':{'spec':{%s}}}},"
                .formatted(retries + 1, spec));
    for (int pod = 0; pod < 4; pod++) {
      items.append(
          "{'apiVersion':'v1','kind':'Pod','metadata':{'name':'j%d','namespace':'ml','ownerReferences':[{'apiVersion':'batch/v1','kind':'Job','name':'j'}]},'spec':{'nodeName':'ml-n%d',%s}},"
              .formatted(pod, pod / 3, spec));
    }
    String dump =
        site.dump().replace("\"items\":[", "\"items\":[" + items.toString().replace('\'', '"'));

    assertThat(run(dump, "unblock", "big").out()).startsWith(moves);
    JsonNode drain = json(run(dump, "drain", "ml-n0", "--format=json"));
    assertThat(drain.get("lost")).hasSize(lost);
    assertThat(drain.get("gpus_interrupted").asInt()).isEqualTo(gpus);
  }

  @Test
  void aPodWhoseTemplateNamesItsNodeIsNotMoved() throws IOException {
    String dump =
        withPodOf(
            "apps/v1",
            "ReplicaSet",
            """
            {'apiVersion':'apps/v1','kind':'ReplicaSet','metadata':{'name':'o','namespace':'ml'},
             'spec':{'selector':{'matchLabels':{'app':'x'}},'template':{'metadata':{'labels':{'app':'x'}},
              'spec':{'nodeName':'ml-n0','containers':[{'name':'c'}]}}}},
            """);

    assertThat(run(dump, "unblock", "big").out()).startsWith("No moves can start").contains("ml/x");
    assertThat(run(dump, "drain", "ml-n0").out())
        .startsWith("Not safe")
        .contains("a nodeName in its controller's template");
  }

  @Test
  void aDumpThatMayLackPodsOrBudgetsIsWarnedOf() throws IOException {
    Site site = halves();
    assertThat(run(site.dump(), "drain", "ml-n0").err()).contains("no PodDisruptionBudget");
    assertThat(run(site.dump(), "unblock", "big").err()).contains("no PodDisruptionBudget");
    site.budgets.put("old", 1);
    assertThat(run(site.dump(), "drain", "ml-n0").err()).isEmpty();
    assertThat(run(site.node(0), "drain", "ml-n0").err()).contains("no running pod");
  }

  @Test
  void aDrainOfANodeThatDoesNotAnswerWarnsThatKubectlWaits() throws IOException {
    Site site = halves();
    String silent =
        site.node(0)
            .replace(
                "\"status\":{",
                "\"status\":{\"conditions\":[{\"type\":\"Ready\",\"status\":\"Unknown\"}],");

    assertThat(run(site.dump().replace(site.node(0), silent), "drain", "ml-n0").err())
        .contains("pod ml/old-0 is on a node that does not answer");
  }

  @Test
  void aPendingPodThatWouldHaveStartedThereIsTheDrainsDoing() throws IOException {
    Site site = halves();
    site.guests.remove(0);
    assertThat(
            json(run(site.dump(), "drain", "ml-n0", "--format", "json")).get("unplaced").toString())
        .isEqualTo("[\"big-2\"]");
  }

  @Test
  void theReferenceCasesGiveTheirAnswers() throws IOException {
    Path cases = SharedData.path("cases");
    assertThat(
            Cli.run("unblock", "big-train", "--cluster", cases.resolve("company/cluster.json"))
                .out())
        .startsWith("5 moves would start team-b/big-train. It is proved");
    Path company = cases.resolve("company/cluster.json");
    assertThat(Cli.run("unblock", "queued-train", "--cluster", company).out())
        .contains("Moves cannot lift a quota");
    assertThat(Cli.run("unblock", "nbwait-1778b", "--cluster", company).out())
        .startsWith("No moves can start")
        .contains("1 nvidia.com/mig-1g.10gb");
    assertThat(
            json(Cli.run(
                    "unblock",
                    "big",
                    "--cluster",
                    cases.resolve("faults/advice-protected-pod/c.json"),
                    "--format",
                    "json"))
                .findValuesAsText("pod"))
        .containsExactly("b-cheap");
    JsonNode drain =
        json(
            Cli.run(
                "drain",
                "rack=7",
                "--cluster",
                cases.resolve("faults/advice-drain/c.json"),
                "--format",
                "json"));
    assertThat(drain.get("blocked") + " " + drain.get("lost"))
        .isEqualTo("[\"chat\"] [\"bare-notebook\"]");
    assertThat(
            Cli.run(
                    "simulate",
                    "--cluster",
                    cases.resolve("faults/advice-retry-after-descheduling/c.json"),
                    "--deschedule",
                    "{policy: frag-multi-pod, ratio: 0.5}")
                .out())
        .contains("now fits: ml/big");
  }
}
