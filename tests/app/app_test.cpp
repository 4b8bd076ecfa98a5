#include <gtest/gtest.h>

#include "app/machine/limits.hpp"
#include "app/outputs/output.hpp"
#include "app/text.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

TEST(Text, Amounts) {
  EXPECT_EQ(count_text(999), "999");
  EXPECT_EQ(count_text(1e6), "1,000,000");
  EXPECT_EQ(count_text(1e30), "1e+30");
  EXPECT_EQ(bytes_text(999.7e6), "1 GB");
  EXPECT_EQ(bytes_text(61e3), "61 kB");
}

TEST(Text, Clock) {
  EXPECT_EQ(seconds_from_clock("48:00:05"), 172805);
  EXPECT_EQ(seconds_from_clock("2-01:00:59"), 176459);
  EXPECT_EQ(seconds_from_clock("90"), 5400);
  EXPECT_EQ(seconds_from_clock("59:30"), 3570);
  EXPECT_EQ(seconds_from_clock("1-2"), 93600);
  EXPECT_EQ(seconds_from_clock("1-2:03"), 93780);
  EXPECT_EQ(seconds_from_clock("UNLIMITED"), HUGE_VAL);
  EXPECT_EQ(clock_text(176459), "2-01:00:59");
  for (const char* text :
       {"", "1.5", "10:60", "1-", "1:60:00", "-1:00:00", "1-2-3:00:00", "1:00:00:00", "1:00:00s"}) {
    EXPECT_FALSE(seconds_from_clock(text)) << text;
  }
}

TEST(Moment, RoundingDelaysNoRecord) {
  double time = 0;
  for (int step = 1; step <= 20000; ++step) {
    const Moment moment{time, time + 0.001};
    ASSERT_EQ(moment.reaches(0.05), step % 50 == 0) << step;
    time = moment.time;
  }
}

class Limits : public testing::Test {
 protected:
  Limits() { write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n"); }

  void write(const std::string& name, const std::string& text) const {
    create_directories((root.path() / name).parent_path());
    root.write(name, text);
  }

  ScratchFolder root;
  SystemLimits limits{root.path()};
};

TEST_F(Limits, AreTheMachinesWithoutControlGroups) {
  EXPECT_EQ(limits.memory_bytes(), 8000 * 1024);
  EXPECT_EQ(limits.cpu_quota(), HUGE_VAL);
}

TEST_F(Limits, ComeFromAnyGroupAbove) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/memory.max", "5000\n");
  write("sys/fs/cgroup/job/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/cpu.max", "250000 100000\n");
  EXPECT_EQ(limits.memory_bytes(), 5000);
  EXPECT_EQ(limits.cpu_quota(), 2.5);
  write("sys/fs/cgroup/job/step/memory.high", "3000\n");
  EXPECT_EQ(limits.memory_bytes(), 3000);
}

TEST_F(Limits, ComeFromVersionOneToo) {
  write("proc/self/cgroup", "5:memory:/job\n4:cpu,cpuacct:/job\n3:cpuset:/\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "7000\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(limits.memory_bytes(), 7000);
  EXPECT_EQ(limits.cpu_quota(), 2);
}

}  // namespace
}  // namespace slosh
