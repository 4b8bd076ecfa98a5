#include "domains/decomposition/halo.hpp"

#include <set>

namespace slosh {
namespace {

constexpr double rounding_margin = 1.01;  ///< on the reach, in tests that must not miss a ghost

std::vector<int> find_border_rows(const FieldSet& fields, const Box& core, const Halo::Zone* zones,
                                  int zone_count, Router& router) {
  const std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  return router.route(
      fields.size(), zone_count, KOKKOS_LAMBDA(int row, const Dispatch& dispatch) {
        const Vec3d point = position[row];
        if (core.contains(point) || !is_owned(tag[row])) return;
        for (int zone = 0; zone < zone_count; ++zone) {
          if (zones[zone].region.contains(point)) dispatch(zone);
        }
      });
}

void copy_ghosts(FieldSet& fields, const Export* exports, const Halo::Zone* zones, RowExchange& exchange,
                 int* ghost_rows) {
  const Rows before = fields.rows();
  const Rows send_buffer = fields.packed_rows(exchange.send_buffer(fields.packed_row_bytes()));
  for_each_index(
      "pack_ghosts", exchange.outgoing_rows(), KOKKOS_LAMBDA(int i) {
        const int row = exports[i].row;
        before.copy(row, send_buffer, i);
        send_buffer.tag(i) = before.tag(row) | ghost_flag;
        send_buffer.position(i) = before.position(row) + zones[exports[i].destination].shift;
      });
  exchange.send();

  const int first = fields.grow(exchange.incoming_rows());
  const Rows after = fields.rows();
  const Rows receive_buffer = fields.packed_rows(exchange.receive());
  for_each_index(
      "unpack_ghosts", exchange.incoming_rows(), KOKKOS_LAMBDA(int i) {
        receive_buffer.copy(i, after, first + i);
        ghost_rows[i] = first + i;
      });
}

void renumber(Export* exports, int export_count, int* ghost_rows, int ghost_count, const int* moved_to) {
  for_each_index(
      "renumber_halo", std::max(export_count, ghost_count), KOKKOS_LAMBDA(int i) {
        if (i < export_count) exports[i].row = moved_to[exports[i].row];
        if (i < ghost_count) ghost_rows[i] = moved_to[ghost_rows[i]];
      });
}

}  // namespace

void Halo::plan_zones(const Domain& domain) {
  const Partition& partition = domain.partition();
  const int self = domain.comm().rank();
  const std::vector<Vec3d> shifts = period_.shifts();
  const auto box_of = [&](int rank) { return partition.box(rank).clipped(period_.cell()); };
  // Both ranks of a pair work out the very same expression, so that rounding cannot make them disagree.
  const auto are_peers = [&](int other) {
    const Box low = box_of(std::min(self, other));
    const Box high = box_of(std::max(self, other));
    return !low.empty() && !high.empty() && std::ranges::any_of(shifts, [&](const Vec3d& shift) {
      return !low.grown(rounding_margin * reach_).clipped(high.shifted(shift)).empty();
    });
  };

  std::set<int> nearby;
  for (const Vec3d& shift : shifts) {
    for (const int rank : partition.ranks_in(box_of(self).grown(2 * reach_).shifted(shift)))
      nearby.insert(rank);
  }
  peers_.clear();
  zones_.clear();
  for (const int rank : nearby) {
    if (!are_peers(rank) || (rank == self && !period_.any())) continue;
    peers_.push_back(rank);
    for (const Vec3d& shift : std::span(shifts).subspan(rank == self ? 1 : 0)) {
      const Box region = box_of(rank).grown(reach_).shifted(-shift).clipped(box_of(self));
      if (!region.empty()) zones_.push_back({region, shift, rank});
    }
  }
  device_zones_.assign(zones_);
  planned_for_ = partition.cuts();
}

void Halo::gather(const Domain& domain, FieldSet& fields) {
  if (!needed()) return;
  if (planned_for_ != domain.partition().cuts()) plan_zones(domain);

  const Box core = domain.box().clipped(period_.cell()).grown(-rounding_margin * reach_);
  const std::vector<int> counts =
      find_border_rows(fields, core, device_zones_.data(), static_cast<int>(zones_.size()), router_);
  Messages outgoing;
  std::size_t zone = 0;
  for (const int rank : peers_) {
    Message& message = outgoing.emplace_back(Message{rank, 0});
    for (; zone < zones_.size() && zones_[zone].rank == rank; ++zone) message.rows += counts[zone];
  }
  exchange_.plan(outgoing, exchange_counts(domain.comm(), outgoing));
  copy_ghosts(fields, exports(), device_zones_.data(), exchange_,
              ghost_rows_.reserve(exchange_.incoming_rows()));
}

void Halo::renumber_rows(const int* moved_to) {
  renumber(router_.exports(), export_count(), ghost_rows_.data(), exchange_.incoming_rows(), moved_to);
}

}  // namespace slosh
