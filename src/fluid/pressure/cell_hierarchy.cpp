#include "fluid/pressure/cell_hierarchy.hpp"

#include <map>
#include <set>

namespace slosh {
namespace {

/// Writes each row's place, with its brick's slot in the table for the brick's number.
void claim_bricks(const FieldSet& fields, const float* weight, const Vec3d& size, const Vec3<int>& last,
                  const BlockSlots& slots, CellPlace* places) {
  const std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  const Vec3d steps_per_metre{CellPlace::steps / size.x, CellPlace::steps / size.y,
                              CellPlace::steps / size.z};
  for_each_index(
      "claim_bricks", fields.size(), KOKKOS_LAMBDA(int row) {
        CellPlace place;
        if (is_owned(tag[row]) && weight[row] > 0) {
          Vec3<std::int64_t> cell;
          int within = 0;
          for (int axis = 0; axis < 3; ++axis) {
            const auto steps = static_cast<std::int64_t>(floor(position[row][axis] * steps_per_metre[axis]));
            place.within[axis] = static_cast<std::uint8_t>(steps);
            cell[axis] = steps >> 8 & last[axis];
            within |= static_cast<int>(cell[axis] & 3) << (2 * axis);
          }
          place.cell = slots.claim(block_key(cell.x >> 2, cell.y >> 2, cell.z >> 2)) * Brick::cells + within;
        }
        places[row] = place;
      });
}

void number_places(int rows, const int* claim_of_slot, const int* brick_of_claim, CellPlace* places) {
  for_each_index(
      "number_places", rows, KOKKOS_LAMBDA(int row) {
        const int cell = places[row].cell;
        if (cell >= 0)
          places[row].cell =
              brick_of_claim[claim_of_slot[cell / Brick::cells]] * Brick::cells + cell % Brick::cells;
      });
}

void exchange_sums(RowExchange& exchange, const int* sent, const int* received, std::int64_t* sums,
                   int width) {
  const int per_brick = width * Brick::cells;
  auto* outgoing = reinterpret_cast<std::int64_t*>(
      exchange.send_buffer(per_brick * static_cast<int>(sizeof(std::int64_t))));
  for_each_index(
      "pack_bricks", exchange.outgoing_rows() * per_brick, KOKKOS_LAMBDA(int i) {
        outgoing[i] = sums[std::int64_t{sent[i / per_brick]} * per_brick + i % per_brick];
      });
  exchange.send();
  const auto* incoming = reinterpret_cast<const std::int64_t*>(exchange.receive());
  for_each_index(
      "add_bricks", exchange.incoming_rows() * per_brick, KOKKOS_LAMBDA(int i) {
        if (incoming[i] != 0)
          Kokkos::atomic_add(&sums[std::int64_t{received[i / per_brick]} * per_brick + i % per_brick],
                             incoming[i]);
      });
}

BlockKey parent_key(BlockKey key) {
  const Vec3<int> place = block_place(key);
  return block_key(place.x >> 1, place.y >> 1, place.z >> 1);
}

}  // namespace

CellHierarchy::CellHierarchy(const Communicator& comm, const Period& period, double width,
                             std::array<int, 2> overlap)
    : period_(period), overlap_(overlap), size_{width, width, width}, exchange_(comm) {
  for (int axis = 0; axis < 3; ++axis) {
    if (period.length[axis] == 0) continue;
    const int count = 1 << std::lround(std::log2(period.length[axis] / width));
    size_[axis] = period.length[axis] / count;
    last_[axis] = count - 1;
  }
}

void CellHierarchy::build(const Domain& domain, const FieldSet& fields, const float* weight, double extent,
                          CellPlace* places) {
  do {
    claim_bricks(fields, weight, size_, last_, claimed_.open(), places);
  } while (!claimed_.number());

  // On the last level the cells that touch the origin hold everything.
  const int wanted = 2 + std::ilogb(std::max(extent / std::min({size_.x, size_.y, size_.z}), 1.0));
  const bool changed =
      claimed_.keys() != arranged_keys_ || wanted != levels() || domain.partition().cuts() != arranged_cuts_;
  if (domain.comm().sum(changed ? 1 : 0) > 0) arrange(domain, wanted);
  number_places(fields.size(), claimed_.slots().numbers, brick_of_claim_.data(), places);
}

void CellHierarchy::arrange(const Domain& domain, int levels) {
  arranged_keys_ = claimed_.keys();
  arranged_cuts_ = domain.partition().cuts();

  names_.clear();
  std::vector<BlockKey> keys = arranged_keys_;
  for (int level = 0; level < levels; ++level) {
    for (BlockKey& key : keys) names_.push_back({level, std::exchange(key, parent_key(key))});
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  }
  std::vector<Name> sent;
  std::vector<Name> received;
  if (domain.comm().size() > 1) {
    received = exchange_names(domain, names_, sent);
    names_.insert(names_.end(), received.begin(), received.end());
    std::ranges::sort(names_);
    names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
  }

  level_starts_.clear();
  for (int level = 0; level <= levels; ++level)
    level_starts_.push_back(
        static_cast<int>(std::ranges::lower_bound(names_, Name{level, 0}) - names_.begin()));
  std::vector<Brick> bricks(names_.size() + 1);
  const auto none = static_cast<int>(names_.size());
  for (Brick& brick : bricks) std::ranges::fill(brick.beside, none);
  for (int number = 0; number < none; ++number) {
    const auto [level, key] = names_[number];
    Brick& brick = bricks[number];
    brick.level = static_cast<int>(level);
    brick.place = block_place(key);
    brick.parent = number_of({level + 1, parent_key(key)});
    for (int axis = 0; axis < 3; ++axis) {
      Vec3<int> next = brick.place;
      next[axis] = (next[axis] + 1) & last_[axis] >> (level + 2);
      const int above = number_of({level, block_key(next.x, next.y, next.z)});
      brick.beside[2 * axis + 1] = above;
      if (above != none) bricks[above].beside[2UL * axis] = number;
    }
  }
  device_bricks_.assign(bricks);

  const auto upload = [&](Buffer<int>& buffer, const auto& items, const auto& name_of) {
    std::vector<int> numbers;
    numbers.reserve(items.size());
    for (const auto& item : items) numbers.push_back(number_of(name_of(item)));
    buffer.assign(numbers);
  };
  upload(brick_of_claim_, arranged_keys_, [](BlockKey key) { return Name{0, key}; });
  if (domain.comm().size() == 1) return;
  upload(sent_, sent, std::identity{});
  upload(received_, received, std::identity{});
}

std::vector<CellHierarchy::Name> CellHierarchy::exchange_names(const Domain& domain,
                                                               const std::vector<Name>& own,
                                                               std::vector<Name>& sent) {
  const Communicator& comm = domain.comm();
  const std::vector<Vec3d> shifts = period_.shifts();
  std::map<int, std::vector<Name>> wanted_by;
  for (const Name& name : own) {
    const int overlap = overlap_[name.level == 0 ? 0 : 1];
    const Vec3<int> place = block_place(name.key);
    Box near;
    for (int axis = 0; axis < 3; ++axis) {
      const double size = std::ldexp(size_[axis], static_cast<int>(name.level));
      near.min[axis] = (4.0 * place[axis] - overlap) * size;
      near.max[axis] = (4.0 * place[axis] + 4 + overlap) * size;
    }
    std::set<int> ranks;
    for (const Vec3d& shift : shifts) {
      const Box image = near.shifted(shift).clipped(period_.cell());
      if (image.empty()) continue;
      for (const int rank : domain.partition().ranks_in(image)) ranks.insert(rank);
    }
    ranks.erase(comm.rank());
    for (const int rank : ranks) wanted_by[rank].push_back(name);
  }

  Messages outgoing;
  for (const auto& [rank, names] : wanted_by) {
    outgoing.push_back({rank, static_cast<int>(names.size())});
    sent.insert(sent.end(), names.begin(), names.end());
  }
  const Messages incoming = discover_senders(comm, outgoing);
  std::vector<Name> received(total_rows(incoming));
  Transfer transfer;
  transfer.start(comm, sizeof(Name), outgoing, reinterpret_cast<const std::byte*>(sent.data()), incoming,
                 reinterpret_cast<std::byte*>(received.data()));
  transfer.finish();
  exchange_.plan(outgoing, incoming);
  return received;
}

int CellHierarchy::number_of(const Name& name) const {
  const auto found = std::ranges::lower_bound(names_, name);
  return static_cast<int>((found != names_.end() && *found == name ? found : names_.end()) - names_.begin());
}

void CellHierarchy::add_other_ranks(std::int64_t* sums, int width) {
  if (arranged_cuts_.size() > 1) exchange_sums(exchange_, sent_.data(), received_.data(), sums, width);
}

}  // namespace slosh
