#include "bodies/motion_curve.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>
#include <optional>
#include <unsupported/Eigen/Splines>

namespace slosh {
namespace {

constexpr int fit_degree = 5;
using Quintic = Eigen::Spline<double, 1, fit_degree>;
using Spline = Eigen::Spline<double, 1>;
using SplineArray = Eigen::Array<double, 1, Eigen::Dynamic>;
using Pieces = std::vector<Spline>;  // end to end

SplineArray as_array(std::span<const double> values) {
  return SplineArray::Map(values.data(), std::ssize(values));
}

double start_of(const Spline& spline) { return spline.knots()[0]; }

/// The knots, with the first and the last once more.
SplineArray with_ends_repeated(const SplineArray& knots) {
  SplineArray more(knots.size() + 2);
  more << knots[0], knots, knots.tail<1>();
  return more;
}

Spline polyline(const Samples& samples) {
  return {with_ends_repeated(as_array(samples.times)), as_array(samples.values)};
}

/// Samples between holds. At a hold, the motion has that very value and no speed.
struct Move : Samples {
  bool after_hold = false, before_hold = false;
};

/// A cubic whose slopes are weighted harmonic means of the chords, which keeps it monotone (Fritsch and
/// Butland, 1984).
Spline monotone_cubic(const Move& move) {
  const std::span<const double> t = move.times;
  const std::span<const double> y = move.values;
  const auto chord = [&](std::size_t i) { return (y[i + 1] - y[i]) / (t[i + 1] - t[i]); };
  std::vector<double> knots{t.front(), t.front()};
  std::vector<double> points;
  for (std::size_t i = 0; i < move.size(); ++i) {
    const double before = i > 0 ? t[i] - t[i - 1] : 0;
    const double after = i + 1 < move.size() ? t[i + 1] - t[i] : 0;
    double slope = 0;
    if (before == 0) {
      slope = move.after_hold ? 0 : chord(i);
    } else if (after == 0) {
      slope = move.before_hold ? 0 : chord(i - 1);
    } else if (chord(i - 1) * chord(i) > 0) {
      slope = 3 * (before + after) / ((before + 2 * after) / chord(i - 1) + (2 * before + after) / chord(i));
    }
    knots.insert(knots.end(), 2, t[i]);
    points.insert(points.end(), {y[i] - slope * before / 3, y[i] + slope * after / 3});
  }
  knots.insert(knots.end(), 2, t.back());
  return {as_array(knots), as_array(points)};
}

/// What a motion does near one end of its samples: its jerk is `rate` times its velocity, plus `offset`, as
/// in any oscillation. Where the samples end, that stands in for those on the other side.
struct Habit {
  double rate = 0;    ///< 1/s^2
  double offset = 0;  ///< in the jerk's unit
  double weight = 0;  ///< s^3: about the scatter of the samples, over that of the jerk about this law
};
using Habits = std::array<Habit, 2>;  // at the start and at the end

/// The least-squares spline with knots at the samples `breaks`, the first and last among them. Where the
/// samples end, their errors would set the acceleration free. So the jerk there is held to the `habits`, or
/// else penalised in proportion to `tolerance`.
Quintic least_squares(const Move& move, const std::vector<std::size_t>& breaks, double tolerance,
                      const Habits& habits = {}) {
  constexpr int order = fit_degree + 1;
  using Basis = Eigen::Vector<double, order>;
  std::vector<double> times(fit_degree, move.times.front());
  for (const std::size_t sample : breaks) times.push_back(move.times[sample]);
  times.insert(times.end(), fit_degree, move.times.back());
  const SplineArray knots = as_array(times);

  const Eigen::Index count = knots.size() - order;
  Eigen::SparseMatrix<double> normal(count, count);  // its lower band
  normal.reserve(Eigen::VectorXi::Constant(count, order));
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(count);
  const auto add_equation = [&](Eigen::Index span, const Basis& basis, double value) {
    sums.segment<order>(span) += basis * value;
    for (int column = 0; column < order; ++column) {
      for (int row = column; row < order; ++row)
        normal.coeffRef(span + row, span + column) += basis[row] * basis[column];
    }
  };

  const Eigen::Index spans = std::ssize(breaks) - 1;
  for (Eigen::Index span = 0; span < spans; ++span) {
    constexpr std::size_t most_in_span = 128;  // samples; more would only cost time
    const std::size_t end = breaks[span + 1] + (span + 1 == spans ? 1 : 0);
    for (std::size_t i = breaks[span]; i < end; i += (end - breaks[span]) / most_in_span + 1) {
      add_equation(span, Quintic::BasisFunctions(move.times[i], fit_degree, knots).transpose(),
                   move.values[i] - move.values[0]);
    }
  }

  const auto [low, high] = std::ranges::minmax(move.values);
  for (const bool at_end : {false, true}) {
    const double time = at_end ? move.times.back() : move.times.front();
    if (at_end ? move.before_hold : move.after_hold) {
      constexpr double pin = 1e15;
      const double value = at_end ? move.values.back() - move.values[0] : 0;
      for (const int point : {0, 1}) {
        add_equation(at_end ? spans - 1 : 0, pin * Basis::Unit(at_end ? fit_degree - point : point),
                     pin * value);
      }
    } else if (const Habit& habit = habits[at_end ? 1 : 0]; habit.weight > 0) {
      const Eigen::Index span = at_end ? spans - 1 : 0;
      for (const double at : {time, std::midpoint(move.times[breaks[span]], move.times[breaks[span + 1]])}) {
        const auto basis = Quintic::BasisFunctionDerivatives(at, 3, fit_degree, knots);
        add_equation(span, habit.weight * (basis.row(3) - habit.rate * basis.row(1)).transpose(),
                     habit.weight * habit.offset);
      }
    } else if (tolerance > 0 && spans > 1 && high > low) {
      const double length = std::abs(move.times[breaks[at_end ? spans - 2 : 2]] - time) / 2;  // of a span
      const Basis jerk = Quintic::BasisFunctionDerivatives(time, 3, fit_degree, knots).row(3).transpose();
      add_equation(at_end ? spans - 1 : 0, 2 * tolerance / (high - low) * std::pow(length, 3) * jerk, 0);
    }
  }

  const Eigen::SimplicialLDLT<decltype(normal), Eigen::Lower, Eigen::NaturalOrdering<int>> solver(normal);
  if (solver.info() != Eigen::Success) return {knots, SplineArray::Constant(count, NAN)};
  return {knots, SplineArray(solver.solve(sums).transpose().array() + move.values[0])};
}

/// The first and last sample that may be a knot, so that the spline has no more freedom than the samples fix.
std::pair<std::size_t, std::size_t> knot_range(const Move& move) {
  return {move.after_hold ? 2 : 3, move.size() - (move.before_hold ? 3 : 4)};
}

/// Whether the spline misses the samples from `first` to `last`. Among many, a lone miss is an outlier.
bool misses(const Quintic& spline, const Move& move, std::size_t first, std::size_t last, double tolerance) {
  int in_a_row = 0;
  for (std::size_t i = first; i <= last; ++i) {
    in_a_row = std::abs(spline(move.times[i])[0] - move.values[i]) > tolerance ? in_a_row + 1 : 0;
    if (in_a_row > (last - first >= 16 ? 1 : 0)) return true;
  }
  return false;
}

/// From the spans that follow the outermost. None if there are too few.
Habit habit_of(const Quintic& spline, const Move& move, const std::vector<std::size_t>& breaks,
               double tolerance, bool at_end) {
  const std::size_t spans = breaks.size() - 1;
  if (spans < 6) return {};
  const std::size_t used = std::min<std::size_t>(spans - 2, 20);
  const std::size_t first = at_end ? spans - 1 - used : 1;
  constexpr int points = 64;
  Eigen::Matrix<double, points, 2> terms;
  Eigen::Vector<double, points> jerks;
  for (int i = 0; i < points; ++i) {
    const double time =
        std::lerp(move.times[breaks[first]], move.times[breaks[first + used]], (i + 0.5) / points);
    const auto derivatives = spline.derivatives(time, 3);
    terms.row(i) << derivatives(0, 1), 1;
    jerks[i] = derivatives(0, 3);
  }
  const Eigen::Vector2d law = (terms.transpose() * terms).ldlt().solve(terms.transpose() * jerks);
  const double scatter = (terms * law - jerks).norm() / std::sqrt(points);
  return {law[0], law[1], scatter > 0 ? 0.45 * tolerance / scatter : 0};
}

/// Halves each span that misses its samples, until none does (after Dierckx, 1982). None if that takes more
/// than `most_spans`.
std::optional<Quintic> smoothing_spline(const Move& move, double tolerance, std::size_t most_spans) {
  const auto [first_knot, last_knot] = knot_range(move);
  for (std::vector<std::size_t> breaks{0, move.size() - 1}; breaks.size() <= most_spans + 1;) {
    const Quintic spline = least_squares(move, breaks, tolerance);
    std::vector<std::size_t> finer{0};
    for (std::size_t span = 0; span + 1 < breaks.size(); ++span) {
      const std::size_t first = breaks[span];
      const std::size_t last = breaks[span + 1];
      // At a round number, so that rows added to the end of a table leave its other knots in place.
      const std::size_t round = std::bit_floor(std::max<std::size_t>((last - first) / 2, 1));
      const std::size_t middle =
          std::clamp((first + last + round) / 2 / round * round, first_knot, last_knot);
      if (middle > first && middle < last && misses(spline, move, first, last, tolerance))
        finer.push_back(middle);
      finer.push_back(last);
    }
    if (finer.size() == breaks.size()) {
      return least_squares(move, breaks, tolerance,
                           {habit_of(spline, move, breaks, tolerance, false),
                            habit_of(spline, move, breaks, tolerance, true)});
    }
    breaks = std::move(finer);
  }
  return {};
}

Quintic interpolating_spline(const Move& move) {
  const auto [first_knot, last_knot] = knot_range(move);
  std::vector<std::size_t> breaks{0};
  for (std::size_t sample = first_knot; sample <= last_knot; ++sample) breaks.push_back(sample);
  breaks.push_back(move.size() - 1);
  return least_squares(move, breaks, 0);
}

/// Whether it swings no farther beyond the samples than a sine does that they resolve.
bool stays_near(const Quintic& spline, const Move& move, double tolerance) {
  const auto [low, high] = std::ranges::minmax(move.values);
  for (std::size_t i = 0; i + 1 < move.size(); ++i) {
    const double between = spline(std::midpoint(move.times[i], move.times[i + 1]))[0];
    if (!(std::abs(between - std::midpoint(low, high)) <= (0.5 + 0.125) * (high - low) + tolerance))
      return false;
  }
  return true;
}

Spline curve_of_move(const Move& move, int derivative, double tolerance) {
  constexpr std::size_t fewest_to_smooth = 12;
  const bool resolved = resolves_acceleration(move);
  std::optional<Quintic> spline;
  if (tolerance > 0 && move.size() >= fewest_to_smooth) {
    // Rough samples are a smooth motion with errors only if it takes far fewer numbers than they are.
    spline = smoothing_spline(move, tolerance, resolved ? move.size() : move.size() / 2 - fit_degree);
  } else if (resolved) {
    spline = interpolating_spline(move);
  }
  if (spline && stays_near(*spline, move, tolerance)) return {spline->knots(), spline->ctrls()};
  return derivative == 0 ? monotone_cubic(move) : polyline(move);
}

/// Whether the equal samples from `first` to `last` stand still. Two may lie either side of a peak, and
/// rounding makes many equal where the motion is slow.
bool is_hold(const Samples& samples, std::size_t first, std::size_t last, double tolerance) {
  const std::span<const double> t = samples.times;
  double shortest = HUGE_VAL;  // of the steps to and from them
  for (const std::size_t i : {first - 1, last}) {
    if (i >= samples.size() - 1) continue;
    if (std::abs(samples.values[i + 1] - samples.values[i]) <= 3 * tolerance) return false;
    shortest = std::min(shortest, t[i + 1] - t[i]);
  }
  return last > first + 1 || t[last] - t[first] > 1.5 * shortest;
}

Pieces holds_and_moves(const Samples& samples, int derivative, double tolerance) {
  Pieces pieces;
  std::size_t done = 0;
  const auto move_to = [&](std::size_t last, bool before_hold) {
    if (last == done) return;
    const Move move{samples.part(done, last - done + 1), !pieces.empty(), before_hold};
    pieces.push_back(curve_of_move(move, derivative, tolerance));
  };
  for (std::size_t first = 0, last = 0; first < samples.size(); first = ++last) {
    while (last + 1 < samples.size() && samples.values[last + 1] == samples.values[first]) ++last;
    if (last == first || !is_hold(samples, first, last, tolerance)) continue;
    move_to(first, true);
    const std::array times{samples.times[first], samples.times[last]};
    const std::array values{samples.values[first], samples.values[first]};
    pieces.push_back(polyline({times, values}));
    done = last;
  }
  move_to(samples.size() - 1, false);
  return pieces;
}

const Spline& piece_at(const Pieces& pieces, double time) {
  return *std::prev(std::ranges::upper_bound(pieces.begin() + 1, pieces.end(), time, {}, start_of));
}

/// The integral that is 0 at `origin`.
Pieces integrated(Pieces pieces, double origin) {
  double sum = 0;
  for (Spline& piece : pieces) {
    const SplineArray& knots = piece.knots();
    const Eigen::Index order = piece.degree() + 1;
    SplineArray sums = SplineArray::Constant(piece.ctrls().size() + 1, sum);
    for (Eigen::Index i = 0; i < piece.ctrls().size(); ++i) {
      sums[i + 1] = sum += piece.ctrls()[i] * (knots[i + order] - knots[i]) / static_cast<double>(order);
    }
    piece = {with_ends_repeated(knots), sums};
  }
  const double offset = piece_at(pieces, origin)(origin)[0];
  for (Spline& piece : pieces) piece = {piece.knots(), SplineArray(piece.ctrls() - offset)};
  return pieces;
}

}  // namespace

std::function<double(double)> motion_curve(const Samples& samples, int derivative, double tolerance) {
  Pieces pieces =
      derivative < 2 ? holds_and_moves(samples, derivative, tolerance) : Pieces{polyline(samples)};
  const double start = samples.times.front();
  const double end = samples.times.back();
  for (int i = 0; i < derivative; ++i) pieces = integrated(std::move(pieces), std::clamp(0.0, start, end));

  const double last_speed = pieces.back().derivatives(end, 1)(0, 1);
  return [=, pieces = std::make_shared<const Pieces>(std::move(pieces))](double time) {
    const double within = std::clamp(time, start, end);
    const Spline& piece = piece_at(*pieces, within);
    // A sum of basis functions is 1 only to rounding, and a hold must not tremble.
    const bool holds = piece.ctrls().size() == 2 && piece.ctrls()[0] == piece.ctrls()[1];
    return holds ? piece.ctrls()[0] : piece(within)[0] + last_speed * std::max(time - end, 0.0);
  };
}

}  // namespace slosh
