import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.net.ScriptBasedMapping;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** HDFS and YARN with one node, on 127.0.0.1. It writes their clients' settings to hadoop/. */
public final class MiniHadoop {
  public static void main(String[] args) {
    try {
      serve();
    } catch (Throwable e) {
      // What has started would keep the process alive.
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void serve() throws Exception {
    Configuration settings = new YarnConfiguration();
    for (String daemon : new String[] {"resourcemanager", "nodemanager"}) {
      settings.set("yarn." + daemon + ".hostname", "127.0.0.1");
      settings.set("yarn." + daemon + ".bind-host", "127.0.0.1");
    }
    settings.set("yarn.scheduler.capacity.root.queues", "default");
    settings.set("yarn.scheduler.capacity.root.default.capacity", "100");
    settings.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
    settings.set("yarn.minicluster.yarn.nodemanager.resource.memory-mb", "16384");
    settings.set("yarn.nodemanager.disk-health-checker.enable", "false");
    MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(settings, new File("hdfs").getAbsoluteFile()).build();
    hdfs.waitActive();
    // HDFS has set a class that Spark lacks.
    settings.set("net.topology.node.switch.mapping.impl", ScriptBasedMapping.class.getName());
    MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
    yarn.init(settings);
    yarn.start();
    yarn.waitForNodeManagersToConnect(300_000);
    new File("hadoop").mkdir();
    for (String file : new String[] {"hadoop/core-site.xml", "hadoop/yarn-site.xml"}) {
      try (OutputStream out = new FileOutputStream(file)) {
        yarn.getConfig().writeXml(out);
      }
    }
    System.out.println("Ready at " + hdfs.getURI());
    Thread.currentThread().join();
  }
}
