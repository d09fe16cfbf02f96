#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/table_text.hpp"

namespace gpscope::test {
namespace {

std::string createLabViewHeader(std::string_view xColumns, char decimalMark = '.') {
  return fmt::format(
      "LabVIEW Measurement\t\nWriter_Version\t2\nSeparator\tTab\nDecimal_Separator\t{}\nX_Columns\t{}\n"
      "***End_of_Header***\t\n\t\n",
      decimalMark, xColumns);
}

/// Returns the 9 lines that precede the rows of a segment with two channels.
std::string createSegmentHeader(std::string_view time, std::string_view origin, std::string_view step) {
  return fmt::format(
      "Channels\t2\t\t\nDate\t2024/05/06\t2024/05/06\t\nTime\t{0}\t{0}\t\nY_Unit_Label\tN\tmm\t\n"
      "X_Dimension\tTime\tTime\t\nX0\t{1}\t{1}\t\nDelta_X\t{2}\t{2}\t\n***End_of_Header***\t\t\t\n"
      "X_Value\tLoad\tStroke\tComment\n",
      time, origin, step);
}

Table readPublished(const std::string& name) { return readTable(publishedFile("formats/" + name)); }

}  // namespace

TEST_CASE("A GeoEAS file has one name per line", "[import]") {
  const std::string text =
      GENERATE("Drill holes, 1994\n3\nEast in m\nNorth\nGrade, in ppm\n1 2 .5\n3 4 -999\n",
               "\r\n3 2 1 1\r\nEast in m\r\nNorth  \r\nGrade,  in ppm\r\n1\t2  .5\r\n 3   4\t-999.\r\n\r\n",
               "Holes,,\n3,,\nEast in m,,\nNorth,,\nGrade, in ppm,\n1,2,0.5\n3,4,-999\n");
  CAPTURE(text);
  const Table table = parseTable(text);
  CHECK(joinColumns(table, &Column::name) == "East in m|North|Grade, in ppm");
  CHECK(joinCells(table, 2) == "0.5|-999");
  CHECK(table.lines == std::vector<Index>{6, 7});
}

TEST_CASE("GeoEAS is detected only where the header is complete", "[import]") {
  CHECK(joinColumns(parseTable("A grid\n1\nporosity\n0.5\n0.25\n"), &Column::name) == "porosity");
  CHECK(joinCells(parseTable("y\n2\n3\n4\n5\n"), 0) == "2|3|4|5");
  CHECK(joinCells(parseTable("y value\n1\nNA\n5\n"), 0) == "1||5");
  CHECK(parseTable("y\n1\nlost\n5\n6\n").reading.rejections.at(0).line == 3);
  const std::string text = "Holes\n2\na\nb\n1 2\n3\n5 6\n";
  CHECK_THAT(formatRoles(parseTable(text)), mentions("line 6: it has 1 field"));
  CHECK(parseTable(text, "in", {.skippedLines = 4}).columns[0].name == "column1");
}

TEST_CASE("An ARFF file declares its names and types", "[import]") {
  const Table table = parseTable(
      "% It's a trial\n\n@RELATION 'field trial'\n"
      "@attribute 'sown on' date \"MM/dd/yyyy\"\n@ATTRIBUTE\tplot{1, 2}\n"
      "@attribute \"area, code\" {NA, 'it\\'s, 5%', #1}\n@attribute yield REAL % in tonnes\n"
      "@data\n"
      "01/02/2024,2,NA,1.500\n% a pause\n\n"
      "'03/02/2024', 1, 'it\\'s, 5%', ? % lost\n?,?,#1,3\n");
  CHECK(joinColumns(table, &Column::name) == "sown on|plot|area, code|yield");
  CHECK(formatRoles(table) == "iuut");
  CHECK(joinCells(table, 0) == "2024-01-02|2024-03-02|");
  CHECK(joinCells(table, 1) == "2|1|");
  CHECK(joinCells(table, 2) == "NA|it's, 5%|#1");
  CHECK(joinCells(table, 3) == "1.5||3");
  CHECK(table.lines == std::vector<Index>{9, 12, 13});
}

TEST_CASE("An invalid or unsupported ARFF file is refused with the line", "[import]") {
  const auto [ending, expected] = GENERATE(table<std::string, std::string>({
      {"@data\n1,2\n{0 1, 1 2}\n", "line 6: sparse ARFF rows"},
      {"@data\n1,2,{3}\n", "line 5: ARFF instance weights"},
      {"@data\n1,'2\n", "line 5: a quote is not closed"},
      {"@attribute bag relational\n", "line 4: attribute \"bag\" has type \"relational\""},
      {"1,2\n", "line 4: expected @attribute or @data"},
      {"", "without a @data line"},
      {"@data\n", "no rows"},
  }));
  const std::string header = "@relation r\n@attribute x numeric\n@attribute y integer\n";
  CHECK_THROWS_WITH(parseTable(header + ending), mentions(expected));
  CHECK_THAT(formatRoles(parseTable(header + "@data\n1 2\nend\n")), mentions("line 6: it has 1 field"));
}

TEST_CASE("A LabVIEW file without X values has them computed, across segments", "[import]") {
  const std::string secondOrigin = GENERATE("0,0E+0", "2,5E+0");
  const Table table = parseTable(
      createLabViewHeader("No", ',') + createSegmentHeader("10:00:00,2500000000001", "0,0E+0", "1,0E-1") +
      "\t1,500\t2,000\n\t2,500\t3,000\n\t\n" + createSegmentHeader("10:00:02,75", secondOrigin, "1,0E-1") +
      "\t3,500\t4,000\n\t4,500\tNaN\n");
  CHECK(joinColumns(table, &Column::name) == "X_Value|Load|Stroke");
  CHECK(joinColumns(table, &Column::unit) == "s|N|mm");
  CHECK(joinCells(table, 0) == "0|0.1|2.5|2.6");
  CHECK(joinCells(table, 1) == "1.5|2.5|3.5|4.5");
  CHECK(table.lines == std::vector<Index>{17, 18, 29, 30});
  CHECK(formatRoles(table) == "iit");
}

TEST_CASE("A LabVIEW file keeps its X values and comments, and skips special blocks", "[import]") {
  std::string text = createLabViewHeader("One") + "***Start_Special***\n1\t2\t3\n***End_Special***\n" +
                     createSegmentHeader("10:00:00", "0", "1") +
                     "0.5\t1\t2\n0.7\t3\t4\t\"slip\"\\2C twice\n0.9\t5\t6\t12\n";
  if (GENERATE(false, true)) std::ranges::replace(text, '\t', ',');
  const Table table = parseTable(text);
  CHECK(joinCells(table, 0) == "0.5|0.7|0.9");
  CHECK(joinCells(table, 3) == "|\"slip\", twice|12");
  CHECK(formatRoles(table) == "iitu");
}

TEST_CASE("An inconsistent LabVIEW file is refused with the line", "[import]") {
  const auto [ending, expected] = GENERATE(table<std::string, std::string>({
      {"oops\t1\t2\n2\t3\t4\n", "line 18: it is neither a row"},
      {"Channels\t1\n***End_of_Header***\nX_Value\tHeat\tComment\n",
       "line 20: this segment has other channels"},
      {"Y_Unit_Label\tkN\tmm\n***End_of_Header***\n1\t2\t3\n", "line 20: this segment has other units"},
      {"***Start_Special***\n1\t2\t3\n", "has no ***End_Special***"},
  }));
  const std::string start =
      createLabViewHeader("One") + createSegmentHeader("10:00:00", "0", "1") + "0\t1\t2\n";
  CHECK_THROWS_WITH(parseTable(start + ending), mentions(expected));
}

TEST_CASE("The published files in self-describing formats are read correctly", "[.published]") {
  const auto [name, rowCount, roles, firstName] =
      GENERATE(table<std::string, Index, std::string, std::string>({
          {"walker.dat", 470, "uiiiit", "Identification Number"},
          {"cluster.dat", 140, "iiiit", "Xlocation"},
          {"short.lvm", 10, "iit", "X_Value"},
          {"with_comments.lvm", 9, "iiitu", "X_Value"},
          {"cpu.arff", 209, "iiiiiit", "MYCT"},
      }));
  CAPTURE(name);
  const Table table = readPublished(name);
  CHECK(table.rowCount() == rowCount);
  CHECK(formatRoles(table) == roles);
  CHECK(table.columns[0].name == firstName);
}

TEST_CASE("The published files with irregular layouts are read correctly", "[.published]") {
  const Table buoy = readPublished("46097h201908qc.txt");
  CHECK(buoy.columns.at(8).name + " " + buoy.columns[8].unit == "WVHT m");
  CHECK_THAT(joinNotes(buoy), mentions("--missing=WVHT=99 ") && mentions("--missing=999"));

  const Table station = readPublished("oxforddata.txt");
  CHECK(joinColumns(station, &Column::unit) == "||degC|degC|days|mm|hours");
  CHECK(formatRoles(station) == "iiiiiit");
  CHECK(station.rowCount() == 1981);
  CHECK(joinCells(station, 2).ends_with("10.5|8.1|9.1"));

  const Table population = readPublished("API_SP.POP.TOTL_DS2_en_csv_v2.csv");
  CHECK(population.columns.at(4).name == "1960");
  CHECK(population.rowCount() == 264);

  CHECK(joinColumns(readPublished("temp_obs.txt"), &Column::name) == "id|lat|lon|temp");
  CHECK(readPublished("GLB.Ts+dSST.csv").reading.rejectedRows == 0);
  CHECK(formatRoles(readPublished("k2-131.txt")) == "ituu");
}

}  // namespace gpscope::test
