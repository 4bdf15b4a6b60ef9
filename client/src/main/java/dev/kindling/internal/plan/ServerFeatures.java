package dev.kindling.internal.plan;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a server can do, by its version. No other class looks at the version's text.
 *
 * @param hasTryCastMode whether the protocol's cast can give null on failure
 * @param validatesUtf8 whether SQL has {@code is_valid_utf8}
 * @param sendsErrorDetails whether an error comes whole, with its causes, state and parameters
 * @param releasesSessions whether a client can end its session, and so delete its uploads
 * @param bindsInParser whether the parser binds parameters, so that an extension's may drop them
 * @param collectsLimitsInOrder whether a final limit takes the partitions in turn, with no shuffle
 */
public record ServerFeatures(
    boolean hasTryCastMode,
    boolean validatesUtf8,
    boolean sendsErrorDetails,
    boolean releasesSessions,
    boolean bindsInParser,
    boolean collectsLimitsInOrder) {
  private static final Pattern RELEASE = Pattern.compile("(\\d{1,4})\\.(\\d{1,3})");

  /** A version that cannot be read is taken for the newest. */
  public static ServerFeatures of(String sparkVersion) {
    Matcher numbers = RELEASE.matcher(sparkVersion);
    int release =
        numbers.lookingAt()
            ? Integer.parseInt(numbers.group(1)) * 1000 + Integer.parseInt(numbers.group(2))
            : Integer.MAX_VALUE;
    boolean since40 = release >= 4_000;
    return new ServerFeatures(
        since40, since40, since40, since40, release >= 4_001, release >= 4_002);
  }
}
