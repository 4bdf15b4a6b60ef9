package dev.kindling.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sheets are given as their XML, to have the forms that no one program writes all of. */
class XlsxTest {
  private static final String HEADER = "<row>" + text("a") + text("b") + "</row>";

  /** The styles: 1 is a date, 2 a date and time, 3 a postcode, 4 a time, and 5 an amount. */
  private static final String STYLES =
      """
      <styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d\\-mmm\\-yy\\ h:mm;@"/>
      <numFmt numFmtId="165" formatCode="00000"/><numFmt numFmtId="166" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts>
      <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="21"/><xf numFmtId="166"/></cellXfs></styleSheet>""";

  @TempDir Path folder;

  private static String text(String text) {
    return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
  }

  private static String link(String id, String type, String target) {
    return "<Relationship Id='%s' Type='x/%s' Target='%s'/>".formatted(id, type, target);
  }

  private static String sheet(String rows) {
    return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
  }

  private Path workbook(String properties, String... sheets) throws IOException {
    Map<String, String> parts = new HashMap<>();
    StringBuilder names = new StringBuilder();
    StringBuilder links = new StringBuilder(link("s", "styles", "styles.xml"));
    for (int i = 0; i < sheets.length; i++) {
      names.append("<sheet name='S%d' id='%d'/>".formatted(i, i));
      links.append(link("" + i, "worksheet", "/xl/" + i + ".xml"));
      parts.put("xl/" + i + ".xml", sheets[i]);
    }
    parts.put("_rels/.rels", "<R>" + link("w", "officeDocument", "xl/workbook.xml") + "</R>");
    parts.put("xl/_rels/workbook.xml.rels", "<R>" + links + "</R>");
    parts.put("xl/workbook.xml", "<workbook>" + properties + names + "</workbook>");
    parts.put("xl/styles.xml", STYLES);
    Path file = folder.resolve("a.xlsx");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return file;
  }

  private Frame read(String rows) throws IOException {
    return DataFiles.read(workbook("", sheet(rows)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          <c><v>1.0000000000000001E-2</v></c> -> double 0.01
          <c s='5'><v>3</v></c> -> long 3
          <c s='1'><v>46095</v></c> -> date 2026-03-14
          <c s='1'><v>59</v></c> -> date 1900-02-28
          <c s='1'><v>46095.5</v></c> -> timestamp_ntz 2026-03-14T12:00
          <c s='2'><v>46095.0000115741</v></c> -> timestamp_ntz 2026-03-14T00:00:01
          <c s='1' t='d'><v>2026-03-14T00:00:00Z</v></c> -> date 2026-03-14
          <c s='3'><v>1234</v></c> -> string 01234
          <c s='4'><v>0.75</v></c> -> string 18:00:00
          <c t='b'><v>0</v></c> -> boolean false
          <c><f>1+1</f><v>2</v></c> -> long 2
          <c t='e'><f>1/0</f><v>#DIV/0!</v></c> -> string null
          <c t='str'><f>A1</f><v>12</v></c> -> string 12
          <c t='inlineStr'><is><t>14 Mar 2026</t></is></c> -> date 2026-03-14
          <c t='inlineStr'><is><r><t>a_x0042_</t></r><r><t>c</t></r><rPh><t>no</t></rPh></is></c> -> string aBc
          """)
  void aCellHasTheValueThatExcelShows(String cell, String expected) throws IOException {
    Column column = read(HEADER + "<row>" + cell + text("x") + "</row>").column("a");
    assertThat(column.type() + " " + column.get(0)).isEqualTo(expected);
  }

  @Test
  void aWorkbookMayCountFrom1904() throws IOException {
    Path file =
        workbook("<workbookPr date1904='1'/>", sheet(HEADER + "<row><c s='1'><v>1</v></c></row>"));
    assertThat(DataFiles.read(file).column("a").values()).containsExactly(LocalDate.of(1904, 1, 2));
  }

  @Test
  void aTableIsFoundBelowItsTitleAndRightOfItsMargin() throws IOException {
    String title = "<row>" + text("Report") + "</row>";
    String header = "<row r='3'><c r='B3'/>" + text("a") + text("b") + "</row>";
    assertThat(read(title + header + "<row r='5'><c r='C5'><v>1</v></c><c><v>2</v></c></row>"))
        .isEqualTo(Frame.row("a", 1L, "b", 2L));
  }

  @Test
  void aBlankRowIsPaddingOnlyIfASpreadsheetProgramSavedIt() throws IOException {
    String rows = HEADER + "<row r='3'><c><v>1</v></c><c><v>2</v></c></row>";
    assertThatThrownBy(() -> read(rows)).hasMessageContaining("row 2 has no values");
    assertThat(DataFiles.read(workbook("<fileVersion appName='xl' lastEdited='7'/>", sheet(rows))))
        .isEqualTo(Frame.row("a", 1L, "b", 2L));
  }

  @Test
  void aMergedCellHasItsValueInEachOfItsRows() throws IOException {
    String rows =
        HEADER + "<row>" + text("x") + "<c><v>1</v></c></row><row><c/><c><v>2</v></c></row>";
    String merged = sheet(rows).replace("</worksheet>", "<mergeCell ref='A2:A3'/></worksheet>");
    assertThat(DataFiles.read(workbook("", merged)).column("a").values()).containsExactly("x", "x");
  }

  @Test
  void oneOfSeveralSheetsMustBeNamed() throws IOException {
    Path file = workbook("", sheet("<row>" + text("cover") + "</row>"), sheet(""), sheet(HEADER));
    assertThatThrownBy(() -> DataFiles.read(file)).hasMessageContainingAll("S0", "S2", "--sheet");
    assertThat(DataFiles.options().sheet("s2").load(file).columnNames()).containsExactly("a", "b");
  }

  @Test
  void aFormulaWithoutItsResultIsRefused() {
    assertThatThrownBy(() -> read(HEADER + "<row><c r='A2'><f>1+1</f><v/></c></row>"))
        .hasMessageContaining("cell A2 has a formula, but not its result");
  }

  @Test
  void anEntityIsNeverResolved() throws IOException {
    Path other = Files.writeString(folder.resolve("other"), "private");
    String declared = "<!DOCTYPE w [<!ENTITY e SYSTEM '" + other.toUri() + "'>]>";
    Path file = workbook("", declared + sheet("<row>" + text("&e;") + "</row>"));
    assertThatThrownBy(() -> DataFiles.read(file)).hasMessageContaining("is not well-formed XML");
  }
}
