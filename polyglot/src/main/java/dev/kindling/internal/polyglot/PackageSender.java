package dev.kindling.internal.polyglot;

import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.Blob;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Refusal;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends the packages that a script names and the executors lack, before any job starts. One
 * executor is asked what it has, and afterwards whether it can load what was sent.
 */
public final class PackageSender {
  private final Script script;
  private final Language language;
  private final FunctionRunner.Cluster cluster;

  /** Questions of one round share their answers. */
  private final String round;

  private PackageSender(Script script, FunctionRunner.Cluster cluster, String round) {
    this.round = round;
    this.script = script;
    this.language = script.language;
    this.cluster = cluster;
  }

  /** A question for an executor. It holds nothing of the script's, so no value travels with it. */
  private record Probe(
      Language language,
      List<String> command,
      String question,
      List<Blob> archives,
      List<String> names)
      implements FrameFunction {
    @Override
    public Frame apply(Frame unused) throws IOException, InterruptedException {
      String place = archives.isEmpty() ? "-" : PackageFolders.unpack(archives);
      return Frame.row("answer", Survey.ask(language, command, question, place, names).text());
    }
  }

  /** The script with the packages that it needs on this cluster. */
  public static Script prepare(Script script, FunctionRunner.Cluster cluster) {
    try {
      try {
        return new PackageSender(script, cluster, "").prepare();
      } catch (Refusal e) {
        // The connection may remember answers from before the user mended the fault.
        return new PackageSender(script, cluster, UUID.randomUUID().toString()).prepare();
      }
    } catch (IOException e) {
      throw Refusal.ofQuery(
          "the function's packages could not be packed: " + e, "Install them on the executors.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Refusal.ofQuery(
          "the search for the function's packages was interrupted", "Nothing was run.");
    }
  }

  private Script prepare() throws IOException, InterruptedException {
    Survey there = ask("inventory", List.of(), language.needs);
    List<String> lacking = lacking(there);
    if (language == Language.PYTHON && !lacking.isEmpty()) {
      // Some modules, such as those built in, lie in no folder and must be asked for by name.
      there =
          ask(
              "inventory",
              List.of(),
              Stream.concat(language.needs.stream(), lacking.stream()).distinct().toList());
      lacking = lacking(there);
    }
    if (lacking.isEmpty()) {
      return script;
    }
    Survey here = locate(there, lacking);
    Map<String, Blob> archives = new TreeMap<>();
    for (String name : lacking) {
      Refusal obstacle = obstacle(name, here, there);
      if (obstacle == null) {
        archives.put(name, cluster.upload(PackageArchives.of(linesOf(here, "file", name))));
      } else if (script.sources.needed().contains(name)) {
        throw obstacle;
      }
    }
    if (!archives.isEmpty()) {
      for (List<String> broken :
          ask("load", List.copyOf(archives.values()), List.copyOf(archives.keySet()))
              .lines("broken")) {
        if (script.sources.needed().contains(broken.get(0))) {
          throw refusal(
              broken.get(0),
              "the copy from this machine does not load there: " + broken.get(1).strip(),
              here,
              there,
              "");
        }
        archives.remove(broken.get(0));
      }
    }
    return script.sending(List.copyOf(archives.values()));
  }

  private List<String> lacking(Survey there) {
    Set<String> installed = there.inventory().keySet();
    return Stream.concat(script.sources.needed().stream(), script.sources.optional().stream())
        .filter(name -> !installed.contains(name))
        .toList();
  }

  private Survey ask(String question, List<Blob> archives, List<String> names) {
    String key =
        List.of(
                round,
                language,
                script.command,
                question,
                archives.stream().map(Blob::hash).toList(),
                names)
            .toString();
    return new Survey(
            cluster.ask(key, new Probe(language, script.command, question, archives, names)))
        .required();
  }

  /** The function's interpreter may be a path that only the executors have. */
  private Survey locate(Survey there, List<String> lacking)
      throws IOException, InterruptedException {
    Path listing = Files.createTempFile("kindling-packages-", ".txt");
    try {
      Files.write(
          listing,
          there.inventory().entrySet().stream()
              .map(has -> has.getKey() + "\t" + has.getValue())
              .toList());
      Survey here = Survey.ask(language, script.command, "locate", listing.toString(), lacking);
      return here.isRefused() && !script.command.isEmpty()
          ? Survey.ask(language, List.of(), "locate", listing.toString(), lacking)
          : here;
    } finally {
      Files.delete(listing);
    }
  }

  private static List<List<String>> linesOf(Survey here, String kind, String wanted) {
    return here.lines(kind).stream()
        .filter(fields -> fields.get(0).equals(wanted))
        .map(fields -> fields.subList(1, fields.size()))
        .toList();
  }

  /** Why a package cannot be sent, or null if it can. */
  private @Nullable Refusal obstacle(String name, Survey here, Survey there) {
    if (here.isRefused()) {
      return refusal(
          name, "there is no " + language.title + " here to send it from", here, there, "");
    }
    List<List<String>> absent = linesOf(here, "absent", name);
    if (!absent.isEmpty() || linesOf(here, "file", name).isEmpty()) {
      String missing = absent.isEmpty() ? name : absent.get(0).get(0);
      return refusal(
          name,
          subject(name, missing) + " is not installed on this machine either",
          here,
          there,
          ", or here, from where it is then sent");
    }
    for (List<String> found : linesOf(here, "package", name)) {
      if (found.get(1).equals("too new")) {
        return refusal(
            name,
            subject(name, found.get(0)) + " needs a newer " + language.title + " than they have",
            here,
            there,
            "");
      }
      if (found.get(1).equals("compiled") && !there.runsCompiledCodeOf(here)) {
        return refusal(
            name,
            subject(name, found.get(0)) + " has compiled code for another platform or version",
            here,
            there,
            ", or run this program on a machine like them");
      }
    }
    return null;
  }

  private static String subject(String wanted, String found) {
    return wanted.equals(found) ? "it" : "`" + found + "`, which it needs,";
  }

  private Refusal refusal(String name, String reason, Survey here, Survey there, String otherFix) {
    return Refusal.ofQuery(
        "the executors lack the " + language.title + " package `" + name + "`, and " + reason,
        "this machine: "
            + (here.isRefused() ? here.lines("refused").get(0).get(0) : here.platform())
            + "\nexecutors: "
            + there.platform()
            + ", "
            + there.program()
            + "\nInstall `"
            + name
            + "` on the executors"
            + otherFix
            + "."
            + (language.needs.contains(name)
                ? " If another Python there has it, name that in interpreter(...) or --interpreter."
                : ""));
  }
}
