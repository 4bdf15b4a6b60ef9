package dev.kindling.internal.ship.state;

import dev.kindling.internal.state.DeepAccess;
import dev.kindling.internal.state.Formatters;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads out of a {@link DateTimeFormatter} the calls to a builder that make it; see {@link
 * Formatters}.
 */
final class FormatterCalls {
  private final List<@Nullable Object> calls = new ArrayList<>();

  /** What the builder works out for itself, by which a result is checked. */
  private final List<Object> widths = new ArrayList<>();

  private FormatterCalls(DateTimeFormatter formatter) {
    calls.addAll(Formatters.settings(formatter));
    addParts(DeepAccess.require(formatter, "printerParser"));
  }

  /** The arguments of the factory, once they have been seen to give the same formatter. */
  static List<@Nullable Object> of(DateTimeFormatter formatter, Node node)
      throws ReflectiveOperationException {
    try {
      FormatterCalls original = new FormatterCalls(formatter);
      FormatterCalls copy = new FormatterCalls(Formatters.build(original.calls));
      if (copy.calls.equals(original.calls) && copy.widths.equals(original.widths)) {
        return original.calls;
      }
    } catch (NoSuchFieldError | UnsupportedOperationException e) {
      // This JDK's formatter has a part that Kindling does not know.
    }
    throw new Obstacle(node, "Kindling cannot make this formatter again");
  }

  private void addParts(Object composite) {
    for (Object part : (Object[]) DeepAccess.require(composite, "printerParsers")) {
      add(part);
    }
  }

  private void add(Object part) {
    if (part instanceof Enum<?> setting) {
      call(
          switch (setting.name()) {
            case "SENSITIVE" -> "parseCaseSensitive";
            case "INSENSITIVE" -> "parseCaseInsensitive";
            case "STRICT" -> "parseStrict";
            default -> "parseLenient";
          });
      return;
    }
    if (part.getClass().getSuperclass().getSimpleName().equals("NumberPrinterParser")
        || part.getClass().getSimpleName().equals("NumberPrinterParser")) {
      widths.add(DeepAccess.require(part, "subsequentWidth"));
    }
    switch (part.getClass().getSimpleName()) {
      case "CompositePrinterParser" -> {
        call(Formatters.OPEN);
        addParts(part);
        call((Boolean) DeepAccess.require(part, "optional") ? "appendOptional" : "append");
      }
      case "PadPrinterParserDecorator" -> {
        withFields("padNext", part, "padWidth", "padChar");
        add(DeepAccess.require(part, "printerParser"));
      }
      case "CharLiteralPrinterParser", "StringLiteralPrinterParser" ->
          withFields("appendLiteral", part, "literal");
      case "DefaultValueParser" -> withFields("parseDefaulting", part, "field", "value");
      case "NumberPrinterParser" ->
          withFields("appendValue", part, "field", "minWidth", "maxWidth", "signStyle");
      case "ReducedPrinterParser" ->
          withFields(
              "appendValueReduced",
              part,
              "field",
              "minWidth",
              "maxWidth",
              DeepAccess.named(part, "baseDate") == null ? "baseValue" : "baseDate");
      case "FractionPrinterParser", "NanosPrinterParser" ->
          withFields("appendFraction", part, "field", "minWidth", "maxWidth", "decimalPoint");
      case "TextPrinterParser" -> addText(part);
      case "InstantPrinterParser" ->
          addInstant((Integer) DeepAccess.require(part, "fractionalDigits"));
      case "OffsetIdPrinterParser" -> {
        String[] patterns =
            (String[])
                Objects.requireNonNull(
                    DeepAccess.get(DeepAccess.field(part.getClass(), "PATTERNS"), null));
        call(
            "appendOffset",
            patterns[(Integer) DeepAccess.require(part, "type")],
            DeepAccess.named(part, "noOffsetText"));
      }
      case "LocalizedOffsetIdPrinterParser" -> withFields("appendLocalizedOffset", part, "style");
      case "ZoneIdPrinterParser" ->
          call("append" + DeepAccess.require(part, "description").toString().replace("()", ""));
      case "ZoneTextPrinterParser" -> addZoneText(part);
      case "ChronoPrinterParser" -> addChronology(DeepAccess.named(part, "textStyle"));
      case "LocalizedPrinterParser" -> addLocalized(part);
      case "WeekBasedFieldPrinterParser" ->
          call(
              "appendPattern",
              DeepAccess.require(part, "chr")
                  .toString()
                  .repeat((Integer) DeepAccess.require(part, "count")));
      case "DayPeriodPrinterParser" -> withFields("appendDayPeriodText", part, "textStyle");
      default -> throw new UnsupportedOperationException();
    }
  }

  private void addText(Object part) {
    Object provider = DeepAccess.require(part, "provider");
    if (!provider.getClass().isAnonymousClass()) {
      withFields("appendText", part, "field", "textStyle");
      return;
    }
    Map<?, ?> byStyle =
        (Map<?, ?>) DeepAccess.require(DeepAccess.require(provider, "val$store"), "valueTextMap");
    call("appendText", DeepAccess.named(part, "field"), byStyle.get(TextStyle.FULL));
  }

  private void addInstant(int digits) {
    if (digits == -2) {
      call("appendInstant");
    } else {
      call("appendInstant", digits);
    }
  }

  private void addZoneText(Object part) {
    String name =
        (Boolean) DeepAccess.require(part, "isGeneric")
            ? "appendGenericZoneText"
            : "appendZoneText";
    if (DeepAccess.named(part, "preferredZones") instanceof Set<?> zones) {
      call(
          name,
          DeepAccess.named(part, "textStyle"),
          zones.stream().map(id -> ZoneId.of((String) id)).collect(Collectors.toSet()));
    } else {
      withFields(name, part, "textStyle");
    }
  }

  private void addChronology(@Nullable Object style) {
    if (style == null) {
      call("appendChronologyId");
    } else {
      call("appendChronologyText", style);
    }
  }

  private void addLocalized(Object part) {
    if (DeepAccess.named(part, "dateStyle") == null
        && DeepAccess.named(part, "timeStyle") == null) {
      withFields("appendLocalized", part, "requestedTemplate");
    } else {
      withFields("appendLocalized", part, "dateStyle", "timeStyle");
    }
  }

  private void withFields(String name, Object part, String... fields) {
    call(name, Arrays.stream(fields).map(field -> DeepAccess.named(part, field)).toArray());
  }

  private void call(String name, @Nullable Object... arguments) {
    calls.add(name);
    calls.add(arguments.length);
    calls.addAll(Arrays.asList(arguments));
  }
}
