#pragma once

#include <string>
#include <vector>

#include "domains/named_values.hpp"
#include "probes/probe.hpp"

namespace slosh {

/// What the probes have read at every step, whether or not it got a row of probes.csv.
class ProbeHistory {
 public:
  /// Continues from what `save` gave; starts afresh if `saved` is not that.
  ProbeHistory(const std::vector<Probe>& probes, const std::vector<double>& saved);

  bool empty() const { return columns_.empty(); }

  /// `readings` are those after the step of length `dt` that ended at `time`.
  void add(const NamedValues& readings, double time, double dt);

  /// `readings`, but with each load's mean since `end_row`, so that the rows' impulses add up.
  NamedValues row(NamedValues readings) const;
  void end_row() { row_span_ = 0; }

  /// The text of peaks.csv.
  std::string peaks() const;

  std::vector<double> save() const;

 private:
  struct Column {
    double max, time_of_max, min, time_of_min, mean, mean_square, row_mean;
  };
  static constexpr std::size_t numbers_in_column = sizeof(Column) / sizeof(double);

  std::vector<std::string> names_;
  std::vector<bool> is_load_;
  std::vector<Column> columns_;
  double span_ = 0, row_span_ = 0;  ///< s that the means cover
};

}  // namespace slosh
