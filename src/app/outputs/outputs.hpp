#pragma once

#include "app/outputs/output.hpp"

namespace slosh {

/// Every output of a run. Methods are collective.
class Outputs {
 public:
  /// By the name of each output.
  using Bookmarks = std::map<std::string, std::vector<double>>;

  /// `mark_folder` is called before any record is touched, so that a kill from then on leaves a run to
  /// resume.
  Outputs(OutputContext context, const Bookmarks& bookmarks, const std::function<void()>& mark_folder);

  /// For a resumed run that has nothing to do: reports missing records, and renews the index and the peaks.
  static void check_records(OutputContext context, const Bookmarks& bookmarks);

  void record(Simulation& simulation, const Moment& moment);
  Bookmarks bookmarks();
  /// This rank's wall seconds in each output. Not collective.
  NamedValues seconds() const;

 private:
  struct Entry {
    std::string name;
    std::unique_ptr<Output> output;
    double seconds = 0;
  };
  std::vector<Entry> entries_;
};

}  // namespace slosh
