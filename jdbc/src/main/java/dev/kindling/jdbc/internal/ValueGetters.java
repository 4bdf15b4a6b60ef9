package dev.kindling.jdbc.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Primitives;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType.Simple;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The getters that take a column's number. None gives a value that has lost a part. */
public abstract class ValueGetters extends LabelGetters {
  private final ZoneId zone;
  boolean lastWasNull;

  ValueGetters(ZoneId zone) {
    this.zone = zone;
  }

  /** A column of the frame that the cursor is in. It throws unless the cursor is on a row. */
  abstract Column column(int index) throws SQLException;

  /** The cursor's place in that frame. */
  abstract int row();

  private @Nullable Object value(int index) throws SQLException {
    Object value = Values.read(column(index), row());
    lastWasNull = value == null;
    return value;
  }

  /** The common cases box nothing. */
  private long whole(int index, long min, long max, String name) throws SQLException {
    Column column = column(index);
    lastWasNull = column.isNull(row());
    if (lastWasNull) {
      return 0;
    }
    if (!column.type().isIntegral()) {
      return NumberValues.whole(Objects.requireNonNull(value(index)), min, max, name);
    }
    long value = column.getLong(row());
    if (value < min || value > max) {
      throw NumberValues.doesNotFit(value, name);
    }
    return value;
  }

  @Override
  public byte getByte(int index) throws SQLException {
    return (byte) whole(index, Byte.MIN_VALUE, Byte.MAX_VALUE, "a byte");
  }

  @Override
  public short getShort(int index) throws SQLException {
    return (short) whole(index, Short.MIN_VALUE, Short.MAX_VALUE, "a short");
  }

  @Override
  public int getInt(int index) throws SQLException {
    return (int) whole(index, Integer.MIN_VALUE, Integer.MAX_VALUE, "an int");
  }

  @Override
  public long getLong(int index) throws SQLException {
    return whole(index, Long.MIN_VALUE, Long.MAX_VALUE, "a long");
  }

  @Override
  public double getDouble(int index) throws SQLException {
    Column column = column(index);
    lastWasNull = column.isNull(row());
    if (lastWasNull) {
      return 0;
    }
    return column.type() == Simple.DOUBLE || column.type() == Simple.INT
        ? column.getDouble(row())
        : NumberValues.toDouble(Objects.requireNonNull(value(index)));
  }

  @Override
  public float getFloat(int index) throws SQLException {
    Object value = value(index);
    return value == null ? 0 : NumberValues.toFloat(value);
  }

  @Override
  public boolean getBoolean(int index) throws SQLException {
    Object value = value(index);
    return value != null && NumberValues.toBoolean(value);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
    Object value = value(index);
    return value == null ? null : NumberValues.decimal(value);
  }

  @Override
  @Deprecated
  public @Nullable BigDecimal getBigDecimal(int index, int scale) throws SQLException {
    BigDecimal value = getBigDecimal(index);
    return value == null ? null : NumberValues.withScale(value, scale);
  }

  @Override
  public @Nullable String getString(int index) throws SQLException {
    Object value = value(index);
    return value == null ? null : Values.text(value, zone);
  }

  @Override
  public @Nullable String getNString(int index) throws SQLException {
    return getString(index);
  }

  @Override
  public byte @Nullable [] getBytes(int index) throws SQLException {
    Column column = column(index);
    if (column.type() == Simple.STRING) {
      lastWasNull = column.isNull(row());
      return column.getBytes(row());
    }
    Object value = value(index);
    return value == null ? null : Values.bytes(value);
  }

  @Override
  public @Nullable Date getDate(int index) throws SQLException {
    return getDate(index, null);
  }

  @Override
  public @Nullable Date getDate(int index, @Nullable Calendar calendar) throws SQLException {
    Object value = value(index);
    return value == null ? null : TimeValues.sqlDate(value, LegacyTimes.zoneOf(calendar));
  }

  @Override
  public @Nullable Time getTime(int index) throws SQLException {
    return getTime(index, null);
  }

  @Override
  public @Nullable Time getTime(int index, @Nullable Calendar calendar) throws SQLException {
    Object value = value(index);
    return value == null ? null : TimeValues.sqlTime(value, LegacyTimes.zoneOf(calendar));
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index) throws SQLException {
    return getTimestamp(index, null);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index, @Nullable Calendar calendar)
      throws SQLException {
    Object value = value(index);
    return value == null ? null : TimeValues.sqlTimestamp(value, LegacyTimes.zoneOf(calendar));
  }

  @Override
  public @Nullable Object getObject(int index) throws SQLException {
    return Values.standard(value(index), column(index).type(), zone);
  }

  @Override
  public @Nullable Object getObject(int index, Map<String, Class<?>> map) throws SQLException {
    Values.requireNoTypeMap("getObject", map);
    return getObject(index);
  }

  @Override
  public <T> @Nullable T getObject(int index, Class<T> type) throws SQLException {
    if (type == null) {
      throw SqlErrors.badArgument("getObject", "the class is null.");
    }
    Object value =
        type == byte[].class && column(index).type() == Simple.STRING
            ? getBytes(index)
            : value(index);
    return value == null
        ? null
        : Primitives.wrap(type).cast(Values.as(value, column(index).type(), type, zone));
  }

  @Override
  public @Nullable Array getArray(int index) throws SQLException {
    return getObject(index, Array.class);
  }

  @Override
  public @Nullable Blob getBlob(int index) throws SQLException {
    return getObject(index, Blob.class);
  }

  @Override
  public @Nullable Clob getClob(int index) throws SQLException {
    return getObject(index, Clob.class);
  }

  @Override
  public @Nullable URL getURL(int index) throws SQLException {
    String text = getString(index);
    try {
      return text == null ? null : URI.create(text).toURL();
    } catch (MalformedURLException | IllegalArgumentException e) {
      throw Values.cannotConvert(SqlErrors.BAD_VALUE, String.valueOf(text), "a URL");
    }
  }

  @Override
  public @Nullable InputStream getBinaryStream(int index) throws SQLException {
    byte[] bytes = getBytes(index);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable InputStream getAsciiStream(int index) throws SQLException {
    String text = getString(index);
    if (text != null && !US_ASCII.newEncoder().canEncode(text)) {
      throw Values.cannotConvert("22021", text, "ASCII");
    }
    return text == null ? null : new ByteArrayInputStream(text.getBytes(US_ASCII));
  }

  @Override
  public @Nullable Reader getCharacterStream(int index) throws SQLException {
    String text = getString(index);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream(int index) throws SQLException {
    return getCharacterStream(index);
  }

  @Override
  @Deprecated
  public InputStream getUnicodeStream(int index) throws SQLException {
    throw SqlErrors.unsupported("getUnicodeStream", "use getCharacterStream.");
  }

  @Override
  public NClob getNClob(int index) throws SQLException {
    throw SqlErrors.unsupported("getNClob", "use getClob or getString.");
  }

  @Override
  public Ref getRef(int index) throws SQLException {
    throw SqlErrors.unsupported("getRef", "Spark has no references.");
  }

  @Override
  public RowId getRowId(int index) throws SQLException {
    throw SqlErrors.unsupported("getRowId", "Spark has no row ids.");
  }

  @Override
  public SQLXML getSQLXML(int index) throws SQLException {
    throw SqlErrors.unsupported("getSQLXML", "Spark has no XML type. Use getString.");
  }
}
