package dev.kindling.internal.ship.state;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.Spliterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Kindling knows of the JDK's own classes. */
final class JdkTypes {
  private static final Pattern VALUES =
      Pattern.compile(
          "java\\.(time\\.(?!format\\.DateTimeFormatterBuilder).*|math\\.\\w+|util\\.(Locale|UUID|Currency|regex\\.Pattern|HexFormat|Base64\\$\\w+|Optional(Int|Long|Double))"
              + "|net\\.URI|io\\.File|lang\\.(String|Class|Boolean|Character|Byte|Short|Integer|Long|Float|Double))");

  /** These hold other objects, and never change which. */
  private static final Pattern HOLDERS =
      Pattern.compile(
          "java\\.(lang\\.Object|util\\.(Optional|KeyValueHolder|Comparators\\$.*|ImmutableCollections\\$.*|stream\\.Collectors\\$CollectorImpl|Collections\\$(Empty|Singleton|Unmodifiable|Reverse).*))");

  /** The classes that are not serializable, but whose fields are all that there is to them. */
  private static final Pattern PLAIN_DATA =
      Pattern.compile(
          "java\\.(util(\\.(regex|function|random))?|text|time(\\.\\w+)?)\\.[\\w$]+|jdk\\.(internal\\.)?random\\.\\w+|jdk\\.internal\\.util\\.random\\.[\\w$]+"
              + "|java\\.lang\\.(Object|Record|ThreadLocal\\$SuppliedThreadLocal|InheritableThreadLocal)"
              + "|java\\.util\\.(stream\\.Collectors\\$CollectorImpl|concurrent\\.CompletableFuture(\\$AltResult)?|zip\\.(CRC32C?|Adler32))"
              + "|java\\.io\\.(Writer|StringWriter|CharArrayWriter|(ByteArray)?(In|Out)putStream)"
              + "|sun\\.reflect\\.generics\\.reflectiveObjects\\.(Parameterized|GenericArray)TypeImpl");

  private static final ClassValue<Boolean> IS_VALUE = matching(VALUES);
  private static final ClassValue<Boolean> IS_HOLDER = matching(HOLDERS);
  private static final ClassValue<Boolean> IS_IMMUTABLE_TABLE =
      matching(Pattern.compile("java\\.util\\.ImmutableCollections\\$(Set12|SetN|Map1|MapN)"));

  private JdkTypes() {}

  private static ClassValue<Boolean> matching(Pattern names) {
    return new ClassValue<>() {
      @Override
      protected Boolean computeValue(Class<?> type) {
        return names.matcher(type.getName()).matches();
      }
    };
  }

  /** Whether an object is a table that {@code Set.of} or {@code Map.of} made, and is not empty. */
  static boolean isImmutableTable(Object value) {
    return IS_IMMUTABLE_TABLE.get(value.getClass())
        && !(value instanceof Map<?, ?> map ? map.isEmpty() : ((Set<?>) value).isEmpty());
  }

  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null
        || loader.equals(ClassLoader.getPlatformClassLoader())
        || type.getName().startsWith("jdk.random.");
  }

  /** Whether an object never changes, and has a hash code that its content decides. */
  static boolean isValue(Object object) {
    return IS_VALUE.get(object.getClass()) || object instanceof Charset || object instanceof Path;
  }

  static boolean isImmutableHolder(Class<?> type) {
    return IS_HOLDER.get(type);
  }

  /** An iterator or a matcher points into the insides of an object that is made anew. */
  static boolean isPlainData(Class<?> type) {
    boolean pointsInside =
        Iterator.class.isAssignableFrom(type)
            || type == Matcher.class
            || Spliterator.class.isAssignableFrom(type)
            || ResourceBundle.class.isAssignableFrom(type);
    return !pointsInside && PLAIN_DATA.matcher(type.getName()).matches();
  }
}
