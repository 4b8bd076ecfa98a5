#include "io/tables/table_reader.hpp"

#include <random>

#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

using Rows = std::vector<std::vector<double>>;

Rows read(const std::string& bytes) {
  Rows rows;
  const std::vector<TableColumn> columns{
      {"x", "m", {}, {"points 0"}}, {"y", "m", {}, {"points 1"}},
      {"z", "m", {}, {"points 2"}}, {"vx", "m/s", 0.0, {"velocity 0", "u"}},
      {"vy", "m/s", 0.0},           {"vz", "m/s", 0.0}};
  read_table({ScratchFolder().write("t.csv", bytes)}, columns,
             [&](const TableRow& row) { rows.emplace_back(row.values.begin(), row.values.end()); });
  return rows;
}

std::string as_utf16(const std::string& ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

TEST(TableReader, ReadsTablesAsPeopleSaveThem) {
  const Rows clean{{1.5, -2, 0.25, 3, 0, 0}, {4, 5, 6000, -0.5, 0, 0}};
  for (const std::string& text : std::vector<std::string>{
           "x,y,z,vx\n1.5,-2,0.25,3\n4,5,6000,-0.5\n", "\ufeffX,Y,Z,V_X\r\n1.5,-2,.25,+3\r\n\r\n4,5,6E3,-0.5",
           "x,y,z,vx\r1.5,\u22122,0.25,3\r4,5,6000,-0.5\r", "x;y;z;vx\n1,5;-2;0,25;3\n4;5;6.000,0;-0,5\n",
           "x\ty\tz\tvx\n1.5\t-2\t0.25\t3\n4\t5\t6\u00a0000\t-0.5\n",
           "sep=;\nx;y;z;vx;\n1,5;-2;0,25;3;\n4;5;6000;-0,5;\n;;;;\n",
           "vx (m/s)\tz [m]\ty / m\tx_m\n3\t0.25\t-2\t1.5\n-0.5\t6000\t5\t4\n",
           "\"x\",\"y\n[m]\",\"z\",\"vx\"\n\"1,5\",\"-2\",\"0,25\",\"3\"\n\"4\",\"5\",\"6000\",\"-0,5\"\n",
           "A 5\" tank, filled at x y z by hand\n\n,x, y, z, vx\n,m,m,m,m/s\n,1.5, -2, 0.25, 3\n,4, 5, 6000, "
           "-0.5\n",
           "# x [m] y [m] z [m] u\n 1.5  -2 0.25 3\n# a remark\n4 5 6.0e+03 -5e-1\n",
           "note,x_old,x,y,z,vx\n\"a, \"\"b\"\"\nc\",9,1.5,-2,0.25,3\n,9,4,5,6000,-0.5\n",
           "\"Points:0\",\"Points:1\",\"Points:2\",\"velocity:0\"\n1.5,-2,0.25,3\n4,5,6000,-0.5\n",
           "x [mm],y_cm,z / km,vx (cm s-1)\n1500,-200,0.00025,300\n4000,500,6,-50\n",
           as_utf16("x\ty\tz\tvx\r\n1.5\t-2\t0.25\t3\r\n4\t5\t6000\t-0.5\r\n")}) {
    EXPECT_EQ(read(text), clean) << text;
  }
}

TEST(TableReader, NamesWhatItCannotTrust) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"x [mm],y,z\n1,2,3\n", "states no unit, while 'x [mm]' is not in m"},
           {"x [yd],y,z\n1,2,3\n", ":1: the column 'x [yd]' is given in '[yd]'"},
           {"x,y,z,vx [ms]\n1,2,3,4\n", "is given in '[ms]'"},
           {"x,y,z\nm,kg,m\n1,2,3\n", ":2: the column 'y' is given in 'kg'"},
           {"title\nx,y\n1,2\n", ":2: the header has no column 'z'"},
           {"1,2,3\n", "there is no header"},
           {"", "there is no header"},
           {"x,y,z\n", "no rows"},
           {"x,y,z,X\n1,2,3,4\n", "two columns are named 'x'"},
           {"x,y,z\n1,5,2,5,3,5\n", "decimal commas"},
           {"x,y,z\n1,2,3\n\n1,nan,3\n", ":4: 'nan' in the column 'y'"},
           {"x,y,z\n1,2,3\n#N/A,2,3\n", "'#N/A'"},
           {"x,y,z\n1,,3\n", "'y' is empty"},
           {"x;y;z\n1.234;2;3\n", "decimals or thousands"},
           {"x;y;z\n1.234;2,5;3\n", "mix points and commas"},
           {"x;y;z\n12.34,5;2;3\n", "thousands separators"},
           {"name,x,y,z\na,1,2,3\nTotal,1,2,3\n", "row of totals"},
           {"x,y,z\n\"1,2,3\n4,5,6\n", "never closes"},
           {std::string("PK\3\4\0\0", 6), "not a text file"},
           {std::string(2 << 20, 'x'), "at most 1 MiB"}}) {
    EXPECT_THAT([bytes = text] { read(bytes); }, is_refused_with("t.csv", message));
  }
}

TEST(TableReader, GivesLinesAndTheColumnsFound) {
  std::vector<std::pair<std::int64_t, std::int64_t>> places;
  const TableSummary summary =
      read_table({ScratchFolder().write("t.csv", "Paddle\ntime,x,a,b,c\n0,1,0,up,0\n\n1,2,0.0,,3\n")},
                 {{"t", "s", {}, {"time"}}, {"x", "m", 0.0}, {"y", "m", 0.0}},
                 [&](const TableRow& row) { places.emplace_back(row.index, row.line); });
  EXPECT_THAT(summary.found, testing::ElementsAre(true, true, false));
  EXPECT_THAT(summary.unread, testing::ElementsAre("c"));
  EXPECT_THAT(places, testing::ElementsAre(std::pair(0L, 3L), std::pair(1L, 5L)));
}

TEST(TableReader, ReadsAcrossBlocks) {
  std::string text = "x;y;z\r\n";
  for (int i = 0; i < 20000; ++i) text += std::to_string(i) + ";0,5;1\r\n";
  const Rows rows = read(as_utf16(text));
  ASSERT_EQ(rows.size(), 20000);
  for (int i = 0; i < 20000; ++i) ASSERT_EQ(rows[i][0], i);
}

TEST(TableReader, ReadsOrRefusesDamagedFiles) {
  std::mt19937 random(1);
  const std::string alphabet = "\"\n\r,;\t .-e1x[#\xff\xfe";
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = "x [m],\"y\",z\n1.5,\"2\",3\n4,5,6\n";
    for (int i = 0; i < 3; ++i) text[random() % text.size()] = alphabet[random() % alphabet.size()];
    try {
      EXPECT_FALSE(read(text).empty());
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("t.csv:"));
    }
  }
}

}  // namespace
}  // namespace slosh
