#include "gravity/gravity.hpp"

#include "gravity/solver/direct_sum.hpp"
#include "gravity/solver/tree_exchange.hpp"
#include "gravity/solver/tree_walk.hpp"
#include "particles/phase_clock.hpp"

namespace slosh {
namespace {

TreeShape shape_for(const ForceSettings& settings) {
  constexpr int leaf_size = 16;  // trades nodes to test against pairs to sum
  if (settings.method == ForceMethod::tree) return {leaf_size, walk_group_size, settings.opening_angle};
  return {direct_tile_size, direct_tile_size, 1};
}

}  // namespace

struct Gravity::Parts {
  Communicator comm;
  Buffer<Source> sources{"sources"};
  MortonOrder order{sources};
  BranchExchange branch_exchange{comm};
  Tree tree{sources};
  TreeExchange exchange{comm};
  DirectSum direct{comm};
  PhaseClock clock{};
};

Gravity::Gravity(const Communicator& comm) : parts_(new Parts{comm}) {}
Gravity::~Gravity() = default;

void Gravity::attract(const ForceSettings& settings, const FieldSet& fields, const Masses& masses,
                      Pull* pulls) {
  Parts& my = *parts_;
  const BodyRows rows(fields, masses);
  const TreeShape shape = shape_for(settings);

  const Frame frame =
      my.clock.time("sort", [&] { return measure_frame(my.comm, fields, masses, settings.softening); });
  if (frame.bodies == 0) return;
  my.clock.time("sort", [&] { my.order.sort(rows, frame); });

  std::vector<Branch> branches;
  const AssignedBodies bodies = my.clock.time("lend", [&] {
    branches = find_branches(my.comm, frame, my.order.entries(), shape.group_size, settings.method);
    return my.branch_exchange.distribute(branches, my.order, rows, frame, settings, pulls);
  });
  const auto build = [&] { my.tree.build(bodies, branches, my.comm.rank(), shape); };

  if (settings.method == ForceMethod::tree) {
    my.clock.time("tree", build);
    my.clock.time("tree_exchange", [&] { my.exchange.complete(my.tree, bodies, branches); });
    my.clock.time("forces", [&] { walk_tree(my.tree, bodies); });
  } else if (settings.precision == PairPrecision::float32) {
    my.clock.time("tree", build);
    my.clock.time("forces", [&] { my.direct.in_floats(my.tree, bodies); });
  } else {
    my.clock.time("forces", [&] { my.direct.in_doubles(bodies); });
  }
  my.clock.time("lend", [&] { my.branch_exchange.collect_results(pulls); });
}

void Gravity::sort_rows(const ForceSettings& settings, FieldSet& fields) {
  const PhaseClock::Phase phase(parts_->clock, "sort");
  const Frame frame = measure_frame(parts_->comm, fields, {}, settings.softening);
  parts_->order.sort(BodyRows(fields, {}), frame);

  const KeyedRow* entries = parts_->order.entries();
  const Rows from = fields.rows();
  const Rows to = fields.spare_rows();
  for_each_index(
      "sort_rows", frame.own_bodies, KOKKOS_LAMBDA(int i) { from.copy(entries[i].row, to, i); });
  fields.adopt_spare_rows(frame.own_bodies);
}

NamedValues Gravity::phase_seconds() const { return parts_->clock.seconds(); }
void Gravity::reset_phases() { parts_->clock.reset(); }

}  // namespace slosh
