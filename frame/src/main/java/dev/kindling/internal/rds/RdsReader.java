package dev.kindling.internal.rds;

import static dev.kindling.internal.rds.RdsInput.damaged;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.rds.RValue.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one uncompressed object in version 2 or 3 of R's binary formats. Code and environments are
 * passed over, never run. Bad input is an {@link IllegalArgumentException}.
 */
public final class RdsReader {
  /** The deepest nesting of objects. */
  public static final int MAX_DEPTH = 256;

  private static final int OBJECT_BYTES = 64;
  private static final RValue ENVIRONMENT = RValue.other("an environment");

  private final RdsInput in;
  private final List<RValue> references = new ArrayList<>();
  private Charset nativeCharset = UTF_8;
  private int depth;

  private RdsReader(RdsInput in) {
    this.in = in;
  }

  /**
   * Reads no byte past the object, so a stream from a file should be buffered.
   *
   * @param maxBytes the most memory that the object may take
   */
  public static RValue read(InputStream stream, long maxBytes) throws IOException {
    RdsReader reader = new RdsReader(new RdsInput(stream, maxBytes));
    reader.header();
    return reader.item();
  }

  private void header() throws IOException {
    switch (new String(in.readBytes(2), ISO_8859_1)) {
      case "X\n" -> in.order(ByteOrder.BIG_ENDIAN);
      case "B\n" -> in.order(ByteOrder.LITTLE_ENDIAN);
      case "A\n" ->
          throw new IllegalArgumentException(
              "the R data is in the ASCII format. Save it with ascii = FALSE.");
      default -> throw new IllegalArgumentException("this is not a serialized R object");
    }
    int version = in.readInts(3)[0];
    if (version == 3) {
      String name = new String(in.readBytes(in.readLength()), ISO_8859_1);
      // R in the C locale calls its encoding ASCII, and holds the bytes of UTF-8 as they are.
      boolean known = name.matches("\\w[\\w.-]{0,63}") && Charset.isSupported(name);
      nativeCharset =
          known && !Charset.forName(name).name().equals("US-ASCII") ? Charset.forName(name) : UTF_8;
    } else if (version != 2) {
      throw new IllegalArgumentException(
          "the R data has version " + version + " of the format, and only 2 and 3 can be read");
    }
  }

  private RValue item() throws IOException {
    return item(in.readInt());
  }

  private RValue item(int flags) throws IOException {
    descend();
    RValue value =
        switch (flags & 0xFF) {
          case Format.NILVALUE_SXP -> RValue.NULL;
          case Format.EMPTYENV_SXP,
              Format.BASEENV_SXP,
              Format.GLOBALENV_SXP,
              Format.BASENAMESPACE_SXP ->
              ENVIRONMENT;
          case Format.MISSINGARG_SXP, Format.UNBOUNDVALUE_SXP -> RValue.other("a missing value");
          case Format.REFSXP -> reference(flags >>> 8);
          case Format.SYMSXP -> symbol();
          case Format.PERSISTSXP, Format.PACKAGESXP, Format.NAMESPACESXP -> namedEnvironment();
          case Format.ENVSXP -> environment();
          case Format.LISTSXP, Format.LANGSXP, Format.CLOSXP, Format.PROMSXP, Format.DOTSXP ->
              pairs(flags);
          case Format.ALTREP_SXP -> Compacts.expand(item(), item(), attributes(), in);
          default -> withAttributes(flags);
        };
    depth--;
    return value;
  }

  private void descend() {
    in.charge(OBJECT_BYTES);
    if (++depth > MAX_DEPTH) {
      throw new IllegalArgumentException("R objects may nest at most " + MAX_DEPTH + " deep");
    }
  }

  private RValue withAttributes(int flags) throws IOException {
    Kind kind =
        switch (flags & 0xFF) {
          case Format.LGLSXP -> Kind.LOGICAL;
          case Format.INTSXP -> Kind.INTEGER;
          case Format.REALSXP -> Kind.DOUBLE;
          case Format.STRSXP -> Kind.STRING;
          case Format.RAWSXP -> Kind.RAW;
          case Format.VECSXP -> Kind.LIST;
          default -> Kind.OTHER;
        };
    Object data =
        switch (kind) {
          case LOGICAL, INTEGER -> in.readInts(in.readLength());
          case DOUBLE -> in.readDoubles(in.readLength());
          case STRING -> strings();
          case RAW -> in.readBytes(in.readLength());
          case LIST -> items(in.readLength());
          default -> passOver(flags & 0xFF);
        };
    return new RValue(kind, data, (flags & Format.HAS_ATTRIBUTES) == 0 ? Map.of() : attributes());
  }

  private String passOver(int type) throws IOException {
    switch (type) {
      case Format.CPLXSXP -> {
        int length = in.readLength();
        in.readDoubles(length);
        in.readDoubles(length);
        return "complex numbers";
      }
      case Format.EXPRSXP -> {
        items(in.readLength());
        return "an expression";
      }
      case Format.SPECIALSXP, Format.BUILTINSXP -> {
        in.readBytes(in.readLength());
        return "a function";
      }
      case Format.BCODESXP -> {
        in.readInt();
        passBytecode();
        return "compiled code";
      }
      case Format.EXTPTRSXP, Format.WEAKREFSXP -> {
        references.add(RValue.other("a pointer"));
        items(type == Format.EXTPTRSXP ? 2 : 0);
        return "a pointer";
      }
      case Format.S4SXP -> {
        return "an S4 object";
      }
      default -> throw damaged("no object has the type " + type);
    }
  }

  private RValue[] items(int count) throws IOException {
    List<RValue> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      items.add(item());
    }
    return items.toArray(RValue[]::new);
  }

  private byte[][] strings() throws IOException {
    List<byte @Nullable []> strings = new ArrayList<>();
    for (int left = in.readLength(); left > 0; left--) {
      strings.add(string());
    }
    return strings.toArray(byte[][]::new);
  }

  private byte @Nullable [] string() throws IOException {
    int flags = in.readInt();
    int length = in.readInt();
    if ((flags & 0xFF) != Format.CHARSXP || length < -1) {
      throw damaged("a character vector holds something else");
    }
    in.charge(24);
    if (length == -1) {
      return null;
    }
    byte[] bytes = in.readBytes(length);
    // R reads what it calls latin1 as Windows does.
    Charset charset =
        (flags & Format.LATIN1) != 0 ? Charset.forName("windows-1252") : nativeCharset;
    return (flags & (Format.UTF8 | Format.ASCII)) != 0 || charset.equals(UTF_8)
        ? bytes
        : new String(bytes, charset).getBytes(UTF_8);
  }

  private RValue reference(int packed) throws IOException {
    int index = packed == 0 ? in.readInt() : packed;
    if (index < 1 || index > references.size()) {
      throw damaged("a reference leads nowhere");
    }
    return references.get(index - 1);
  }

  private RValue symbol() throws IOException {
    byte[] name = string();
    RValue symbol =
        new RValue(Kind.SYMBOL, name == null ? "NA" : new String(name, UTF_8), Map.of());
    references.add(symbol);
    return symbol;
  }

  private RValue namedEnvironment() throws IOException {
    in.readInt();
    strings();
    references.add(ENVIRONMENT);
    return ENVIRONMENT;
  }

  private RValue environment() throws IOException {
    in.readInt();
    references.add(ENVIRONMENT);
    items(4);
    return ENVIRONMENT;
  }

  /** A pairlist becomes a named list. It is a chain, read in a loop since it may be long. */
  private RValue pairs(int first) throws IOException {
    List<RValue> values = new ArrayList<>();
    List<byte[]> names = new ArrayList<>();
    int flags = first;
    do {
      if ((flags & Format.HAS_ATTRIBUTES) != 0) {
        item();
      }
      RValue tag = (flags & Format.HAS_TAG) == 0 ? RValue.NULL : item();
      byte[] name = tag.kind() == Kind.SYMBOL ? ((String) tag.data()).getBytes(UTF_8) : new byte[0];
      in.charge(name.length);
      names.add(name);
      values.add(item());
      flags = in.readInt();
    } while ((flags & 0xFF) == Format.LISTSXP);
    RValue last = item(flags);
    if ((first & 0xFF) != Format.LISTSXP) {
      return RValue.other((first & 0xFF) == Format.CLOSXP ? "a function" : "R code");
    }
    if (last.kind() != Kind.NULL) {
      names.add(new byte[0]);
      values.add(last);
    }
    RValue tags = new RValue(Kind.STRING, names.toArray(byte[][]::new), Map.of());
    return new RValue(Kind.LIST, values.toArray(RValue[]::new), Map.of("names", tags));
  }

  private Map<String, RValue> attributes() throws IOException {
    RValue pairs = item();
    List<String> names = pairs.names();
    if (names.size() != pairs.items().size()) {
      throw damaged("an attribute has no name");
    }
    Map<String, RValue> attributes = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      attributes.put(names.get(i), pairs.items().get(i));
    }
    return attributes;
  }

  private void passBytecode() throws IOException {
    descend();
    item();
    for (int constants = in.readLength(); constants > 0; constants--) {
      int type = in.readInt();
      if (type == Format.BCODESXP) {
        passBytecode();
      } else {
        passBytecodeCall(type);
      }
    }
    depth--;
  }

  private void passBytecodeCall(int first) throws IOException {
    descend();
    int type = first;
    while (type == Format.BCREPDEF || isCallCell(type)) {
      if (type == Format.BCREPDEF) {
        type = in.readInts(2)[1];
      }
      items(type == Format.ATTRLANGSXP || type == Format.ATTRLISTSXP ? 2 : 1);
      passBytecodeCall(in.readInt());
      type = in.readInt();
    }
    if (type == Format.BCREPREF) {
      in.readInt();
    } else {
      item();
    }
    depth--;
  }

  private static boolean isCallCell(int type) {
    return type == Format.LANGSXP
        || type == Format.LISTSXP
        || type == Format.ATTRLANGSXP
        || type == Format.ATTRLISTSXP;
  }
}
