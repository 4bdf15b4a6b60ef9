import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/**
 * A step of the build: cuts Spark Connect's schema down to what used.txt names. The JVM loads the
 * classes of all members of a union to verify one, so each member costs start-up time and size.
 */
public final class Prune {
  private static final String SPARK = ".spark.connect";

  /** A package of our own lets Kindling share a class path with the official client. */
  private static final String JAVA_PACKAGE = "dev.kindling.internal.proto";

  private final Map<String, Set<String>> used = new HashMap<>();
  private final Map<String, DescriptorProto.Builder> messages = new HashMap<>();
  private final Set<String> reached = new HashSet<>();

  /** Takes the list, the whole schema as a descriptor set, and the file for what is left. */
  public static void main(String[] arguments) throws IOException {
    Prune prune = new Prune(Files.readAllLines(Path.of(arguments[0])));
    var schema = FileDescriptorSet.parseFrom(Files.readAllBytes(Path.of(arguments[1]))).toBuilder();
    prune.apply(
        schema.getFileBuilderList().stream()
            .filter(file -> SPARK.equals("." + file.getPackage()))
            .toList());
    Files.write(Path.of(arguments[2]), schema.build().toByteArray());
  }

  private Prune(List<String> lines) {
    for (String line : lines) {
      if (!line.isBlank() && !line.startsWith("#")) {
        List<String> words = List.of(line.split(":? +"));
        used.computeIfAbsent(SPARK + "." + words.get(0), name -> new HashSet<>())
            .addAll(words.subList(1, words.size()));
      }
    }
  }

  private void apply(List<FileDescriptorProto.Builder> files) {
    files.forEach(file -> index(SPARK, file.getMessageTypeBuilderList()));
    for (FileDescriptorProto.Builder file : files) {
      file.getServiceBuilderList().forEach(this::reachFrom);
    }
    for (FileDescriptorProto.Builder file : files) {
      file.getOptionsBuilder().setJavaPackage(JAVA_PACKAGE);
      dropUnreached(SPARK, file.getMessageTypeBuilderList(), file::removeMessageType);
      keep(file.getEnumTypeList(), type -> isReached(SPARK, type.getName()), file::removeEnumType);
    }
  }

  private void index(String scope, List<DescriptorProto.Builder> types) {
    for (DescriptorProto.Builder type : types) {
      messages.put(scope + "." + type.getName(), type);
      index(scope + "." + type.getName(), type.getNestedTypeBuilderList());
    }
  }

  private void reachFrom(ServiceDescriptorProto.Builder service) {
    Set<String> methods = used.get(SPARK + "." + service.getName());
    keep(
        service.getMethodList(),
        method -> methods.contains(method.getName()),
        service::removeMethod);
    for (var method : service.getMethodList()) {
      reach(method.getInputType());
      reach(method.getOutputType());
    }
  }

  private void reach(String name) {
    if (!name.startsWith(SPARK + ".") || !reached.add(name)) {
      return;
    }
    reach(name.substring(0, name.lastIndexOf('.')));
    DescriptorProto.Builder message = messages.get(name);
    if (message != null) {
      Set<String> members = used.get(name);
      keep(
          message.getFieldList(),
          field -> members == null || !isInUnion(field) || members.contains(field.getName()),
          message::removeField);
      message.getFieldList().forEach(field -> reach(field.getTypeName()));
    }
  }

  private static boolean isInUnion(FieldDescriptorProto field) {
    return field.hasOneofIndex() && !field.getProto3Optional();
  }

  private boolean isReached(String scope, String name) {
    return reached.contains(scope + "." + name);
  }

  private void dropUnreached(
      String scope, List<DescriptorProto.Builder> types, IntConsumer remove) {
    for (DescriptorProto.Builder type : types) {
      dropUnreached(
          scope + "." + type.getName(), type.getNestedTypeBuilderList(), type::removeNestedType);
    }
    keep(types, type -> isReached(scope, type.getName()), remove);
  }

  private static <T> void keep(List<T> items, Predicate<T> wanted, IntConsumer remove) {
    List<T> before = new ArrayList<>(items);
    for (int i = before.size() - 1; i >= 0; i--) {
      if (!wanted.test(before.get(i))) {
        remove.accept(i);
      }
    }
  }
}
