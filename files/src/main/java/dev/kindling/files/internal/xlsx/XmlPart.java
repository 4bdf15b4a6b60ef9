package dev.kindling.files.internal.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** One XML file of a workbook, read tag by tag. Damage is a {@link ZipException}. */
final class XmlPart implements Closeable {
  private static final int MAX_TEXT = 1 << 20;
  private static final int MAX_DEPTH = 64;

  private final String name;
  private final Reader in;
  private final XMLStreamReader xml;
  private int depth;

  XmlPart(ZipFile zip, String name) throws IOException {
    this.name = name;
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw damaged("is missing");
    }
    // Given bytes, the JDK's parser would print its complaints about them.
    in = new BufferedReader(new InputStreamReader(zip.getInputStream(entry), UTF_8.newDecoder()));
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    // With no DTD there are no entities, which could name other files or grow without end.
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    try {
      in.mark(1);
      if (in.read() != '\uFEFF') {
        in.reset();
      }
      xml = factory.createXMLStreamReader(in);
    } catch (XMLStreamException | CharacterCodingException e) {
      in.close();
      throw damaged("is not XML in UTF-8");
    }
  }

  ZipException damaged(String how) {
    return new ZipException(name + " " + how + ".");
  }

  /** How many elements are open. */
  int depth() {
    return depth;
  }

  /** The name of the next element within the one that is open at this depth, or null at its end. */
  @Nullable String nextWithin(int parent) throws IOException {
    while (depth >= parent) {
      int event = step();
      if (event == XMLStreamConstants.START_ELEMENT) {
        return xml.getLocalName();
      }
      if (event == XMLStreamConstants.END_DOCUMENT) {
        depth = -1;
      }
    }
    return null;
  }

  /** The name of the next element of the file, or null at its end. */
  @Nullable String next() throws IOException {
    return nextWithin(0);
  }

  /** An attribute of the element that has just begun, or the empty text. */
  String attribute(String local) {
    return Objects.requireNonNullElse(xml.getAttributeValue(null, local), "");
  }

  /** The text of the element that has just begun. */
  String text() throws IOException {
    StringBuilder text = new StringBuilder();
    for (int own = depth; depth >= own; ) {
      int event = step();
      if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
        text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
        requireModest(text);
      }
    }
    return text.toString();
  }

  /** The runs of the string that has just begun, without the readings of Japanese text. */
  String richText() throws IOException {
    StringBuilder text = new StringBuilder();
    int own = depth;
    for (String tag = nextWithin(own); tag != null; tag = nextWithin(own)) {
      if (tag.equals("t")) {
        requireModest(text.append(XmlText.unescape(text())));
      } else if (tag.equals("rPh")) {
        String unused = text();
      }
    }
    return text.toString();
  }

  private static void requireModest(StringBuilder text) {
    if (text.length() > MAX_TEXT) {
      throw new IllegalArgumentException("a cell may have at most " + MAX_TEXT + " characters.");
    }
  }

  private int step() throws IOException {
    int event;
    try {
      event = xml.next();
    } catch (XMLStreamException | RuntimeException e) {
      throw (IOException) damaged("is not well-formed XML").initCause(e);
    }
    if (event == XMLStreamConstants.START_ELEMENT && ++depth > MAX_DEPTH) {
      throw damaged("nests more than " + MAX_DEPTH + " deep");
    }
    if (event == XMLStreamConstants.END_ELEMENT) {
      depth--;
    }
    return event;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
