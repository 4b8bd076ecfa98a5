#include "domains/decomposition/domain.hpp"

#include "domains/hash.hpp"

namespace slosh {
namespace {

/// One owned position from every `stride` rows, at a scattered place to avoid aliasing with a lattice.
std::vector<Vec3d> sample_positions(const FieldSet& fields, int stride) {
  const int rows = fields.size();
  const int count = (rows + stride - 1) / stride;
  const std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  Buffer<Vec3d> buffer("sample");
  Vec3d* picked = buffer.reserve(count);
  for_each_index(
      "sample_positions", count, KOKKOS_LAMBDA(int i) {
        const int row = i * stride + static_cast<int>(scramble(i) % stride);
        picked[i] = row < rows && is_owned(tag[row]) ? position[row] : Vec3d{HUGE_VAL, 0, 0};
      });
  std::vector<Vec3d> sample = to_host(picked, count);
  std::erase_if(sample, [](const Vec3d& point) { return !std::isfinite(point.x + point.y + point.z); });
  return sample;
}

Messages find_leavers(const FieldSet& fields, const Domain& domain, const Cut* cuts, Router& router) {
  const std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  const Box box = domain.box();
  const int rank = domain.comm().rank();
  const int ranks = domain.comm().size();
  const std::vector<int> counts = router.route(
      fields.size(), ranks, KOKKOS_LAMBDA(int row, const Dispatch& dispatch) {
        if (box.contains(position[row]) || !is_owned(tag[row])) return;
        if (const int owner = owner_of(position[row], cuts, ranks); owner != rank) dispatch(owner);
      });

  Messages messages;
  for (int to = 0; to < ranks; ++to) {
    if (counts[to] > 0) messages.push_back({to, counts[to]});
  }
  return messages;
}

void send_leavers(FieldSet& fields, const Export* exports, RowExchange& exchange) {
  const Rows before = fields.rows();
  const Rows send_buffer = fields.packed_rows(exchange.send_buffer(fields.packed_row_bytes()));
  for_each_index(
      "pack_leavers", exchange.outgoing_rows(), KOKKOS_LAMBDA(int i) {
        before.copy(exports[i].row, send_buffer, i);
        before.tag(exports[i].row) |= gone_flag;
      });
  exchange.send();

  // After a recut many rows move. Dropping the leavers first keeps the peak of memory down.
  if (exchange.incoming_rows() > fields.size() / 16) fields.compact();
  const int first = fields.grow(exchange.incoming_rows());
  const Rows after = fields.rows();
  const Rows receive_buffer = fields.packed_rows(exchange.receive());
  for_each_index(
      "unpack_arrivals", exchange.incoming_rows(),
      KOKKOS_LAMBDA(int i) { receive_buffer.copy(i, after, first + i); });
}

}  // namespace

Domain::Domain(const Communicator& comm, std::span<const Vec3d> sample)
    : comm_(comm), partition_(comm, sample), exchange_(comm) {
  cuts_.assign(partition_.cuts());
}

void Domain::recut(const FieldSet& fields) {
  if (comm_.size() == 1) return;
  const std::int64_t stride = comm_.sum(fields.size()) / comm_.size() / sample_size + 1;
  partition_ = Partition(comm_, sample_positions(fields, static_cast<int>(stride)));
  cuts_.assign(partition_.cuts());
  steps_since_cut_ = 0;
}

void Domain::keep_balanced(const FieldSet& fields, double imbalance) {
  constexpr double tolerated = 1.03;  // well above the 1% that a cut achieves
  constexpr int retry_after = 50;  // steps; equal coordinates on a lattice can spoil a cut, until it deforms
  if (++steps_since_cut_ == 1) imbalance_after_cut_ = imbalance;
  const double baseline = steps_since_cut_ < retry_after ? imbalance_after_cut_ : 1;
  if (imbalance > tolerated * baseline) recut(fields);
}

void Domain::migrate(FieldSet& fields) {
  if (comm_.size() == 1) return;
  const Messages outgoing = find_leavers(fields, *this, cuts_.data(), router_);
  exchange_.plan(outgoing, discover_senders(comm_, outgoing));
  send_leavers(fields, router_.exports(), exchange_);
}

}  // namespace slosh
