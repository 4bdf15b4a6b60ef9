package dev.kindling.internal.ship.reach;

import dev.kindling.internal.loader.Code;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;

/** Tells from a function's calls whether it can give two answers for one input. */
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
          "(java/(lang/(?!System|reflect|invoke|ref/|Class)|util/(?!concurrent|Date|GregorianCalendar)|math/|time/|text/|nio/charset/)|kotlin/(?!io/|system/|time/|concurrent/)|dev/kindling/frame/|\\[).*");

  private Code.Purity purity = Code.Purity.PURE;

  /** Notes a call of a method that is not the user's. */
  void call(Handle callee) {
    String name = callee.getOwner() + "." + callee.getName();
    if (UNREPEATABLE.matcher(name).matches()
        || (name.equals("java/util/Date.<init>") && callee.getDesc().equals("()V"))) {
      purity = Code.Purity.IMPURE;
    } else if (purity == Code.Purity.PURE && !COMPUTES.matcher(name).matches()) {
      purity = Code.Purity.UNKNOWN;
    }
  }

  Code.Purity purity() {
    return purity;
  }
}
