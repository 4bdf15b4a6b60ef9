package dev.kindling.internal.ship.reach;

import dev.kindling.internal.loader.Code;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;

/**
 * Tells from a function's calls whether it can give two answers for one input, and whether it can
 * print.
 */
final class Effects {
  private static final Pattern UNREPEATABLE =
      Pattern.compile(
          "java/lang/(Strict)?Math\\.random|.*(Random|random/).*\\..*|.*\\.(random\\w*|shuffle\\w*|now)"
              + "|java/lang/System\\.(nanoTime|currentTimeMillis|identityHashCode)|java/time/(Clock|InstantSource)\\..*|java/util/Calendar\\.getInstance"
              + "|java/lang/(Thread|Runtime|Process\\w*)\\..*|java/(net/(http/|Socket|Http|URLConnection)|sql/(Driver|Conn|\\w*Statement)).*|java/net/URL\\.open.*"
              + "|java/util/concurrent/atomic/\\w+\\.(\\w*And\\w+|increment|decrement|add)");

  /** The parts of the JDK and of Kotlin that only compute. */
  private static final Pattern COMPUTES =
      Pattern.compile(
          "(java/(lang/(?!System|reflect|invoke|ref/|Class)|util/(?!concurrent|logging|Date|GregorianCalendar)|math/|time/|text/|nio/charset/)|kotlin/(?!io/|system/|time/|concurrent/)|dev/kindling/frame/|\\[).*");

  /** The calls that can neither print, log or count, nor lead to unseen code that does. */
  private static final Pattern SILENT =
      Pattern.compile(
          "java/lang/System\\.(arraycopy|nanoTime|currentTimeMillis|identityHashCode)"
              + "|java/lang/(?!System|reflect|invoke|Class|Module|Thread\\.|ThreadGroup|Process|Runtime\\.|Appendable).*"
              + "|java/util/(?!logging|prefs|ServiceLoader|Formatter|Timer).*"
              + "|(java/(math|time|text|nio/charset)/|dev/kindling/frame/|\\[).*"
              + "|dev/kindling/udf/Part\\.(key|partition)");

  /** Every exception has this method, and a user's class may inherit it. */
  private static final String PRINTS = "printStackTrace";

  private Code.Purity purity = Code.Purity.PURE;
  private boolean silent = true;

  /**
   * Notes any call. {@code isUsers} tells whether the method's code is the user's, and so is read.
   */
  void noteOutput(Handle callee, boolean isUsers) {
    if (silent) {
      silent =
          !callee.getName().equals(PRINTS)
              && (isUsers || SILENT.matcher(callee.getOwner() + "." + callee.getName()).matches());
    }
  }

  boolean isSilent() {
    return silent;
  }

  /** Notes a call of a method that is not the user's. */
  void call(Handle callee) {
    String name = callee.getOwner() + "." + callee.getName();
    if (UNREPEATABLE.matcher(name).matches()
        || (name.equals("java/util/Date.<init>") && callee.getDesc().equals("()V"))) {
      purity = Code.Purity.IMPURE;
    } else if (purity == Code.Purity.PURE
        && (!COMPUTES.matcher(name).matches() || callee.getName().equals(PRINTS))) {
      purity = Code.Purity.UNKNOWN;
    }
  }

  Code.Purity purity() {
    return purity;
  }
}
