#include "io/tables/table_writer.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

std::string after_appending(const std::string& existing, std::int64_t kept_rows, const NamedValues& row) {
  const ScratchFolder folder;
  const auto path = folder.write("t.csv", existing);
  TableWriter(path, kept_rows).append(row);
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

TEST(TableWriter, KeepsNamesAsTextAndNumbersExact) {
  EXPECT_EQ(after_appending("", 0, {{"t", 0.1}, {"=1+1", 1e9}, {"a,\"b\"\nc", 1.0 / 3}}),
            "t,'=1+1,\"a,\"\"b\"\" c\"\n0.1,1000000000,0.3333333333333333\n");
}

TEST(TableWriter, LeavesAnEmptyNameEmpty) {
  EXPECT_EQ(after_appending("", 0, {{"t", 1}, {"", 2}}), "t,\n1,2\n");
}

TEST(TableWriter, ContinuesAfterTheKeptRows) {
  EXPECT_EQ(after_appending("t\n1\n2\n3\n", 2, {{"t", 9}}), "t\n1\n2\n9\n");
  EXPECT_EQ(after_appending("t\n1\n2", 5, {{"t", 9}}), "t\n1\n9\n");
  EXPECT_EQ(after_appending("old\n1\n", 0, {{"t", 9}}), "t\n9\n");
}

TEST(Files, KnowTheirEarlierLinesByChecksum) {
  const ScratchFolder folder;
  const std::uint32_t earlier = file_checksum(folder.write("t.csv", "t,x\r\n0,1\r\n"));
  EXPECT_TRUE(starts_with_checksum(folder.write("t.csv", "t,x\r\n0,1\r\n1,2\r\n"), earlier));
  EXPECT_FALSE(starts_with_checksum(folder.write("t.csv", "t,x\r\n0,15\r\n1,2\r\n"), earlier));
}

}  // namespace
}  // namespace slosh
