#include "app/outputs/probe_history.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <tuple>

#include "io/tables/table_writer.hpp"

namespace slosh {

ProbeHistory::ProbeHistory(const std::vector<Probe>& probes, const std::vector<double>& saved) {
  for (const Probe& probe : probes) {
    for (const std::string& name : probe.columns()) names_.push_back(name);
    is_load_.resize(names_.size(), probe.is_load());
  }
  if (names_.empty() || saved.size() != 2 + names_.size() * numbers_in_column) return;
  span_ = saved[0];
  row_span_ = saved[1];
  columns_.resize(names_.size());
  std::memcpy(columns_.data(), &saved[2], columns_.size() * sizeof(Column));
}

void ProbeHistory::add(const NamedValues& readings, double time, double dt) {
  if (empty()) {
    for (const auto& [name, value] : readings) {
      columns_.push_back({value, time, value, time, value, value * value, value});
    }
  }
  if (dt == 0) return;
  span_ += dt;
  row_span_ += dt;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    Column& column = columns_[i];
    const double value = readings.at(i).second;
    if (value > column.max) std::tie(column.max, column.time_of_max) = std::pair(value, time);
    if (value < column.min) std::tie(column.min, column.time_of_min) = std::pair(value, time);
    column.mean = std::lerp(column.mean, value, dt / span_);
    column.mean_square = std::lerp(column.mean_square, value * value, dt / span_);
    column.row_mean = std::lerp(column.row_mean, value, dt / row_span_);  // exact for a row of one step
  }
}

NamedValues ProbeHistory::row(NamedValues readings) const {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (is_load_.at(i)) readings.at(i).second = columns_[i].row_mean;
  }
  return readings;
}

std::string ProbeHistory::peaks() const {
  std::string text = "probe,max,time_of_max,min,time_of_min,mean,rms\n";
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Column& c = columns_[i];
    text += fmt::format("{},{},{},{},{},{},{}\n", text_cell(names_.at(i)), c.max, c.time_of_max, c.min,
                        c.time_of_min, c.mean, std::sqrt(c.mean_square));
  }
  return text;
}

std::vector<double> ProbeHistory::save() const {
  if (empty()) return {};
  std::vector<double> saved{span_, row_span_};
  saved.resize(2 + columns_.size() * numbers_in_column);
  std::memcpy(&saved[2], columns_.data(), columns_.size() * sizeof(Column));
  return saved;
}

}  // namespace slosh
