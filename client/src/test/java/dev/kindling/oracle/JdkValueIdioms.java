package dev.kindling.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.StringWriter;
import java.lang.ref.SoftReference;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.text.Collator;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.MessageFormat;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.FormatStyle;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.DoubleSummaryStatistics;
import java.util.GregorianCalendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The JDK's other objects. */
@SuppressWarnings("all")
final class JdkValueIdioms extends Idioms {
  private static final ZonedDateTime MOMENT =
      ZonedDateTime.of(2021, 3, 4, 5, 6, 7, 890_000_000, ZoneId.of("Europe/Berlin"));

  @Override
  protected void list() {
    travels(
        "the common pool and the empty optional",
        () -> {
          Executor pool = java.util.concurrent.ForkJoinPool.commonPool();
          Object none = Optional.empty();
          return x ->
              pool == java.util.concurrent.ForkJoinPool.commonPool() && none == Optional.empty();
        });
    isRefused(
        "a matcher",
        "in the middle of another object",
        () -> {
          Matcher matcher = Pattern.compile("a").matcher("");
          return x -> matcher.reset("a").matches();
        });
    for (String pattern :
        List.of(
            "yyyyMMddHHmmssSSS",
            "EEE, d MMM yy hh:mm a",
            "uuuu-MM-dd['T'HH:mm[:ss]][XXX]",
            "YYYY-'W'ww-e",
            "G QQQQ ppd D n",
            "VV zzzz O Z",
            "B v A")) {
      travels(
          "the formatter " + pattern,
          () -> {
            DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.FRANCE);
            ZonedDateTime moment = MOMENT;
            return x -> formatter.format(moment) + formatter;
          });
    }
    travels(
        "a formatter that parses adjacent numbers",
        () -> {
          DateTimeFormatter formatter =
              DateTimeFormatter.ofPattern("uuuuMMdd").withResolverStyle(ResolverStyle.STRICT);
          return x -> LocalDate.parse("20200229", formatter);
        });
    travels(
        "a formatter from a builder",
        () -> {
          DateTimeFormatter formatter =
              new DateTimeFormatterBuilder()
                  .parseCaseInsensitive()
                  .appendText(ChronoField.MONTH_OF_YEAR, Map.of(1L, "Jänner"))
                  .appendValueReduced(ChronoField.YEAR, 2, 2, 1950)
                  .parseDefaulting(ChronoField.DAY_OF_MONTH, 9)
                  .toFormatter();
          return x -> LocalDate.parse("JÄNNER60", formatter);
        });
    travels(
        "formatters made from the JDK's",
        () -> {
          List<DateTimeFormatter> all =
              Stream.of(
                      DateTimeFormatter.ISO_INSTANT,
                      DateTimeFormatter.ISO_DATE_TIME,
                      DateTimeFormatter.RFC_1123_DATE_TIME,
                      DateTimeFormatter.ISO_WEEK_DATE,
                      DateTimeFormatter.ofLocalizedDate(FormatStyle.LONG))
                  .map(f -> f.withLocale(Locale.ITALY).withZone(ZoneOffset.UTC))
                  .toList();
          return x -> all.stream().map(MOMENT::format).toList();
        });
    travels(
        "a formatter of the JDK's is itself",
        () -> {
          DateTimeFormatter formatter = DateTimeFormatter.ISO_DATE;
          return x -> formatter == DateTimeFormatter.ISO_DATE;
        });
    travels(
        "dates and times",
        () -> {
          List<Object> all =
              List.of(
                  MOMENT,
                  MOMENT.toInstant(),
                  MOMENT.toLocalDate(),
                  MOMENT.toOffsetDateTime(),
                  LocalTime.NOON,
                  Duration.ofMillis(1500),
                  Period.ofMonths(14),
                  YearMonth.of(2020, 2),
                  MOMENT.getZone(),
                  ChronoUnit.DAYS);
          return x -> all;
        });
    travels(
        "a fixed clock",
        () -> {
          Clock clock = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
          return x -> LocalDate.now(clock);
        });
    travels(
        "a SimpleDateFormat with its zone",
        () -> {
          SimpleDateFormat format = new SimpleDateFormat("d MMMM yyyy HH z", Locale.GERMANY);
          format.setTimeZone(TimeZone.getTimeZone("Asia/Tokyo"));
          return x -> format.format(new Date(0));
        });
    travels(
        "a calendar and a date",
        () -> {
          Calendar calendar = GregorianCalendar.from(MOMENT);
          Date date = new java.sql.Timestamp(1234);
          return x -> calendar.get(Calendar.WEEK_OF_YEAR) + " " + date.getTime();
        });
    travels(
        "number formats",
        () -> {
          DecimalFormat format =
              new DecimalFormat("#,##0.00", DecimalFormatSymbols.getInstance(Locale.GERMANY));
          format.setRoundingMode(RoundingMode.DOWN);
          NumberFormat money = NumberFormat.getCurrencyInstance(Locale.JAPAN);
          return x -> format.format(1234.567) + money.format(5);
        });
    travels(
        "a message format",
        () -> {
          MessageFormat format =
              new MessageFormat("{0,choice,0#none|1#one} {1,number,percent}", Locale.US);
          return x -> format.format(new Object[] {1, 0.5});
        });
    travels(
        "a collator",
        () -> {
          Collator collator = Collator.getInstance(new Locale("sv"));
          collator.setStrength(Collator.PRIMARY);
          return x ->
              Stream.of("z", "ä", "A").sorted(collator).toList() + " " + collator.compare("a", "A");
        });
    travels(
        "big numbers",
        () -> {
          BigDecimal amount = new BigDecimal("1.500");
          BigInteger large = BigInteger.TEN.pow(30).negate();
          MathContext context = new MathContext(2);
          BigDecimal zero = BigDecimal.ZERO;
          return x -> amount + " " + large + amount.round(context) + (zero == BigDecimal.ZERO);
        });
    travels(
        "a pattern with flags",
        () -> {
          Pattern pattern = Pattern.compile("(?<word>a+)", Pattern.CASE_INSENSITIVE);
          Predicate<String> test = pattern.asPredicate();
          return x -> pattern.matcher("bAA").replaceAll("${word}!") + test.test("b");
        });
    travels(
        "a random generator in mid-sequence",
        () -> {
          Random random = new Random(1);
          random.nextGaussian();
          return x -> random.nextGaussian() + " " + random.nextInt();
        });
    travels(
        "a splittable generator",
        () -> {
          SplittableRandom random = new SplittableRandom(2);
          random.nextInt();
          return x -> random.nextLong();
        });
    travels(
        "a generator chosen by name",
        () -> {
          java.util.random.RandomGenerator random =
              java.util.random.RandomGeneratorFactory.of("L64X128MixRandom").create(3);
          return x -> random.nextLong();
        });
    travels(
        "atomics and adders",
        () -> {
          AtomicInteger count = new AtomicInteger(4);
          AtomicReference<String> text = new AtomicReference<>("a");
          LongAdder adder = new LongAdder();
          adder.add(3);
          AtomicIntegerArray array = new AtomicIntegerArray(new int[] {7});
          return x -> count.incrementAndGet() + text.get() + adder.sum() + array;
        });
    travels(
        "locks",
        () -> {
          ReentrantLock lock = new ReentrantLock(true);
          ReentrantReadWriteLock both = new ReentrantReadWriteLock();
          Semaphore permits = new Semaphore(2);
          return x ->
              List.of(
                  lock.tryLock(),
                  lock.isFair(),
                  both.readLock().tryLock(),
                  permits.availablePermits());
        });
    travels(
        "optionals",
        () -> {
          List<Object> all = List.of(Optional.of("a"), Optional.empty(), OptionalInt.of(1));
          return x -> all + " " + all.get(1).equals(Optional.empty());
        });
    travels(
        "text builders",
        () -> {
          StringBuilder builder = new StringBuilder("a");
          StringJoiner joiner = new StringJoiner(",", "[", "]").add("b");
          StringWriter writer = new StringWriter().append('c');
          return x -> builder.append(joiner.add("d")).append(writer);
        });
    travels(
        "identifiers and places",
        () -> {
          List<Object> all =
              List.of(
                  new UUID(1, 2),
                  URI.create("a://b/c?d"),
                  Path.of("a", "b"),
                  new File("c"),
                  Locale.CANADA_FRENCH,
                  Currency.getInstance("CHF"));
          return x -> all;
        });
    travels(
        "a charset",
        () -> {
          Charset charset = Charset.forName("windows-1252");
          Charset usual = UTF_8;
          return x -> "€".getBytes(charset)[0] + " " + (usual == UTF_8);
        });
    travels(
        "encoders",
        () -> {
          Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
          HexFormat hex = HexFormat.ofDelimiter(":").withUpperCase();
          return x -> encoder.encodeToString(new byte[] {-1}) + hex.formatHex(new byte[] {-1, 2});
        });
    travels(
        "a digest and a checksum",
        () -> {
          MessageDigest digest = MessageDigest.getInstance("SHA-256");
          CRC32 crc = new CRC32();
          crc.update(1);
          return x -> digest.digest(new byte[] {1})[0] + " " + crc.getValue();
        });
    travels(
        "a bit set",
        () -> {
          BitSet bits = BitSet.valueOf(new long[] {5, 1});
          return x -> bits;
        });
    travels(
        "a byte buffer over an array",
        () -> {
          byte[] bytes = {1, 2, 3, 4, 5};
          ByteBuffer buffer = ByteBuffer.wrap(bytes, 1, 4).slice().order(ByteOrder.LITTLE_ENDIAN);
          buffer.get();
          return x -> {
            bytes[2] = 9;
            return buffer.getShort() + " " + buffer.remaining();
          };
        });
    travels(
        "running statistics",
        () -> {
          DoubleSummaryStatistics statistics = DoubleStream.of(1, 2).summaryStatistics();
          return x -> {
            statistics.accept(6);
            return statistics.getAverage();
          };
        });
    travels(
        "a finished future",
        () -> {
          CompletableFuture<String> future = CompletableFuture.completedFuture("done");
          return x -> future.get();
        });
    travels(
        "a soft reference",
        () -> {
          String text = "kept";
          SoftReference<String> reference = new SoftReference<>(text);
          return x -> reference.get() == text;
        });
    travels(
        "standard output",
        () -> {
          java.io.PrintStream out = System.out;
          return x -> out == System.out;
        });
    travels(
        "an HTTP client",
        () -> {
          HttpClient client =
              HttpClient.newBuilder()
                  .connectTimeout(Duration.ofSeconds(3))
                  .followRedirects(HttpClient.Redirect.NORMAL)
                  .build();
          return x -> client.connectTimeout() + " " + client.followRedirects();
        });
    isRefused(
        "a socket",
        "socket (Socket)",
        () -> {
          Socket socket = new Socket();
          return x -> socket.isBound();
        });
    isRefused(
        "a digest in mid-message",
        "in the middle of a digest",
        () -> {
          MessageDigest digest = MessageDigest.getInstance("MD5");
          digest.update((byte) 1);
          return x -> digest.digest();
        });
  }
}
