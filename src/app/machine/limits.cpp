#include "app/machine/limits.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

namespace slosh {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's control groups for `controller`, of either version, and all above them.
std::vector<fs::path> control_groups(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (!controllers.empty() && (',' + controllers + ',').find(',' + controller + ',') == std::string::npos)
      continue;
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(group).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

/// The `index`th number of a file. An absent file, "max" and -1 all mean that there is no limit.
double limit_in(const fs::path& file, int index = 0) {
  std::ifstream stream(file);
  double value = 0;
  for (int i = 0; i <= index; ++i) stream >> value;
  return stream && value > 0 ? value : HUGE_VAL;
}

}  // namespace

double SystemLimits::memory_bytes() const {
  double bytes = HUGE_VAL;
  std::ifstream figures(root_ / "proc/meminfo");
  for (std::string word; figures >> word;) {
    if (word == "MemAvailable:" && figures >> bytes) bytes *= 1024;
  }
  for (const fs::path& group : control_groups(root_, "memory")) {
    bytes = std::min({bytes, limit_in(group / "memory.max"), limit_in(group / "memory.high"),
                      limit_in(group / "memory.limit_in_bytes")});
  }
  return bytes;
}

double SystemLimits::cpu_quota() const {
  double cpus = HUGE_VAL;
  const auto lower_to = [&](double quota, double period) {
    if (std::isfinite(period)) cpus = std::min(cpus, quota / period);
  };
  for (const fs::path& group : control_groups(root_, "cpu")) {
    lower_to(limit_in(group / "cpu.max"), limit_in(group / "cpu.max", 1));
    lower_to(limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us"));
  }
  return cpus;
}

}  // namespace slosh
