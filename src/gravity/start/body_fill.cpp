#include "gravity/start/body_fill.hpp"

#include <fmt/core.h>

#include "particles/particle_file.hpp"

namespace slosh {
namespace {

constexpr Range lengths{1e-30, 1e30};
constexpr Range masses{0, 1e60};
constexpr Range counts{1, 1e12};

void read_model(const Section& section, std::size_t index, BodyFill& fill) {
  fill.kind = static_cast<FillKind>(section.choice("model", {"plummer", "cube", "disk"}));
  fill.count = fill.id_span = section.integer("count", counts);
  fill.mass = section.number("mass", masses);
  fill.radius = section.number("radius", lengths);
  fill.seed = section.integer("seed", any_number, static_cast<std::int64_t>(index) + 1);
  const double reach = fill.kind == FillKind::plummer ? 3 * fill.radius : fill.radius;
  fill.bounds = Box{fill.center, fill.center}.grown(reach);
  if (fill.kind != FillKind::disk) return;

  const Vec3d axis = section.vector("axis", Vec3d{0, 0, 1});
  if (!std::isnormal(norm(axis))) section.fail("axis", "must give a direction");
  fill.axis = axis / norm(axis);
  fill.thickness = section.number("thickness", {0, fill.radius}, fill.radius / 50);
  fill.dispersion = section.number("dispersion", {0, 1}, 0.1);
}

/// The root mean square of vectors about their mean, by Welford's update.
class Spread {
 public:
  void add(const Vec3d& value) {
    const Vec3d offset = value - mean_;
    mean_ += offset / ++count_;
    squares_ += dot(offset, value - mean_);
  }
  double rms() const { return std::sqrt(squares_ / count_); }

 private:
  Vec3d mean_;
  double count_ = 0, squares_ = 0;
};

void scan_file(const Section& section, BodyFill& fill) {
  if (section.has("model")) section.fail("model", "give either a model or a file");
  fill.kind = FillKind::file;
  fill.shares_mass = section.has("mass");
  if (fill.shares_mass) fill.mass = section.number("mass", masses);

  fill.bounds = Box::nothing();
  const std::string path = section.file("file").string();
  Spread places, velocities;
  const auto note = [&](const FileParticle& body) {
    fill.count += 1;
    if (body.mass < 0 || body.mass > masses.max) {
      section.fail("file",
                   fmt::format("{}: the body in row {}, {}, has a mass of {}, which is {}", path, fill.count,
                               body.place(), body.mass, body.mass < 0 ? "negative" : "too large"));
    }
    fill.id_span = std::max(fill.id_span, body.id + 1);
    fill.mass += body.mass;
    fill.heaviest = std::max(fill.heaviest, body.mass);
    places.add(body.position);
    velocities.add(body.velocity);
    fill.bounds = fill.bounds.joined(Box{body.position, body.position}.shifted(fill.center));
  };
  fill.file = scan_particle_file(section, note, !fill.shares_mass);
  if (fill.count == 0) section.fail("file", path + " holds no bodies");
  if (fill.shares_mass) fill.heaviest = fill.mass / static_cast<double>(fill.count);
  fill.radius = places.rms();
  fill.random_speed = velocities.rms();
}

}  // namespace

std::vector<BodyFill> read_body_fills(const Section& nbody) {
  constexpr std::int64_t most_ids = std::int64_t{1} << 60;
  std::vector<BodyFill> fills;
  std::int64_t next_id = 0;
  for (const Section& section : nbody.sections("fill")) {
    BodyFill fill;
    fill.place = section.place();
    fill.center = section.vector("center", Vec3d{});
    fill.velocity = section.vector("velocity", Vec3d{});
    if (section.has("file")) {
      scan_file(section, fill);
    } else {
      read_model(section, fills.size(), fill);
    }
    fill.first_id = next_id;
    next_id += fill.id_span;
    if (next_id > most_ids) section.fail("", "the fills together need ids above 2^60");
    fills.push_back(fill);
  }
  return fills;
}

}  // namespace slosh
