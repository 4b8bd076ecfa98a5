#include "app/outputs/output.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

/// counts.csv: the particles after every step.
class CountOutput : public Output {
 public:
  explicit CountOutput(const OutputContext& context) : comm_(context.comm) {
    on_root(comm_, [&] { context.continue_table(table_, "counts.csv", context.count(0)); });
    rows_ = context.count(0);
  }

  void record(Simulation& simulation, const Moment& moment) override {
    const auto particles = static_cast<double>(simulation.particle_count());
    on_root(comm_, [&] { table_->append({{"time", moment.time}, {"particles", particles}}); });
    ++rows_;
  }

  std::vector<double> bookmark() override {
    on_root(comm_, [&] { table_->flush(); });
    return {static_cast<double>(rows_)};
  }

 private:
  const Communicator& comm_;
  std::optional<TableWriter> table_;  ///< on the root
  std::int64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Output> make_count_output(const OutputContext& context) {
  return std::make_unique<CountOutput>(context);
}

}  // namespace slosh
