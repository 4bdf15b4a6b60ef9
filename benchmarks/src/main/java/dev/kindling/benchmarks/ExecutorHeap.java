package dev.kindling.benchmarks;

import com.google.common.collect.MoreCollectors;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import javax.management.MBeanServerConnection;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Watches the live heap of the one executor that this process has started. */
final class ExecutorHeap {
  private static final Duration PAUSE = Duration.ofMillis(100);

  private ExecutorHeap() {}

  /** The most that survives a full collection while a contender works once, which this slows. */
  static double peakMebibytes(List<String> command, String url) throws IOException {
    try (Contender contender = new Contender(command, url);
        JMXConnector executor = connect()) {
      MBeanServerConnection beans = executor.getMBeanServerConnection();
      MemoryMXBean memory = ManagementFactory.getPlatformMXBean(beans, MemoryMXBean.class);
      List<MemoryPoolMXBean> pools =
          ManagementFactory.getPlatformMXBeans(beans, MemoryPoolMXBean.class);
      FutureTask<Contender.Run> run = new FutureTask<>(contender::run);
      new Thread(run).start();
      long peak = 0;
      while (!run.isDone()) {
        memory.gc();
        long live =
            pools.stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        peak = Math.max(peak, live);
        Uninterruptibles.sleepUninterruptibly(PAUSE);
      }
      Futures.getUnchecked(run);
      return peak / (double) (1 << 20);
    }
  }

  @SuppressWarnings("BanJNDI") // The address comes from a process that this one started.
  private static JMXConnector connect() throws IOException {
    Set<String> own =
        ProcessHandle.current()
            .descendants()
            .map(process -> Long.toString(process.pid()))
            .collect(Collectors.toSet());
    try {
      VirtualMachine executor =
          VirtualMachine.attach(
              VirtualMachine.list().stream()
                  .filter(
                      jvm ->
                          own.contains(jvm.id()) && jvm.displayName().contains("ExecutorBackend"))
                  .collect(MoreCollectors.onlyElement()));
      try {
        return JMXConnectorFactory.connect(new JMXServiceURL(executor.startLocalManagementAgent()));
      } finally {
        executor.detach();
      }
    } catch (AttachNotSupportedException e) {
      throw new IOException(e);
    }
  }
}
