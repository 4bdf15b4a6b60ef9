package dev.kindling.files.internal.xlsx;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** What the sheets of a workbook share: their names, strings, formats and calendar. */
final class WorkbookParts {
  /**
   * A sheet of cells.
   *
   * @param part the name of its file in the archive
   */
  record Sheet(String name, String part, boolean hidden) {}

  private record Link(String type, String part) {}

  final ZipFile zip;
  final List<Sheet> sheets = new ArrayList<>();
  final List<String> strings = new ArrayList<>();
  final List<CellFormat> formats = new ArrayList<>();
  boolean since1904;

  /** Whether Excel or LibreOffice saved it, and not a library such as pandas uses. */
  boolean fromSpreadsheet;

  WorkbookParts(ZipFile zip) throws IOException {
    this.zip = zip;
    String workbook =
        zip.getEntry("_rels/.rels") == null ? null : find(links(""), "/officeDocument");
    if (workbook == null || !workbook.endsWith("workbook.xml")) {
      throw new IllegalArgumentException(
          "this is a zip archive, but no xlsx workbook. Unpack it, or save the sheet as .xlsx.");
    }
    Map<String, Link> links = links(workbook);
    readSheets(workbook, links);
    String shared = find(links, "/sharedStrings");
    if (shared != null && zip.getEntry(shared) != null) {
      readStrings(shared);
    }
    String styles = find(links, "/styles");
    if (styles != null) {
      readFormats(styles);
    }
  }

  /** The parts that a part refers to, by their ids. */
  private Map<String, Link> links(String part) throws IOException {
    String folder = part.substring(0, part.lastIndexOf('/') + 1);
    Map<String, Link> links = new LinkedHashMap<>();
    try (XmlPart xml =
        new XmlPart(zip, folder + "_rels/" + part.substring(folder.length()) + ".rels")) {
      while (xml.next() != null) {
        String target = xml.attribute("Target");
        links.put(
            xml.attribute("Id"),
            new Link(
                xml.attribute("Type"),
                target.startsWith("/") ? target.substring(1) : folder + target));
      }
    }
    return links;
  }

  private static @Nullable String find(Map<String, Link> links, String type) {
    return links.values().stream()
        .filter(link -> link.type().endsWith(type))
        .map(Link::part)
        .findFirst()
        .orElse(null);
  }

  private void readSheets(String part, Map<String, Link> links) throws IOException {
    try (XmlPart xml = new XmlPart(zip, part)) {
      for (String tag = xml.next(); tag != null; tag = xml.next()) {
        Link link = links.get(xml.attribute("id"));
        if (tag.equals("fileVersion")) {
          // XlsxWriter passes for Excel 2007, which is version 4, and openpyxl leaves this out.
          fromSpreadsheet = !xml.attribute("lastEdited").equals("4");
        } else if (tag.equals("workbookPr")) {
          since1904 |= xml.attribute("date1904").matches("1|true");
        } else if (tag.equals("sheet") && link != null && link.type().endsWith("/worksheet")) {
          boolean hidden = xml.attribute("state").matches("hidden|veryHidden");
          sheets.add(new Sheet(xml.attribute("name"), link.part(), hidden));
        }
      }
    }
  }

  private void readStrings(String part) throws IOException {
    try (XmlPart xml = new XmlPart(zip, part)) {
      for (String tag = xml.next(); tag != null; tag = xml.next()) {
        if (tag.equals("si")) {
          strings.add(xml.richText());
        }
      }
    }
  }

  private void readFormats(String part) throws IOException {
    Map<String, CellFormat> custom = new HashMap<>();
    try (XmlPart xml = new XmlPart(zip, part)) {
      for (String tag = xml.next(); tag != null; tag = xml.next()) {
        if (tag.equals("numFmt")) {
          custom.put(xml.attribute("numFmtId"), CellFormat.parse(xml.attribute("formatCode")));
        } else if (tag.equals("cellXfs")) {
          int list = xml.depth();
          for (String style = xml.nextWithin(list); style != null; style = xml.nextWithin(list)) {
            String id = xml.attribute("numFmtId");
            if (style.equals("xf")) {
              int builtIn = id.matches("\\d{1,3}") ? Integer.parseInt(id) : 0;
              formats.add(custom.getOrDefault(id, CellFormat.builtIn(builtIn)));
            }
          }
        }
      }
    }
  }
}
