#include <fmt/core.h>

#include "app/outputs/output.hpp"
#include "io/on_root.hpp"
#include "render/renderer.hpp"

namespace slosh {
namespace {

std::filesystem::path frame_path(const std::filesystem::path& run, std::int64_t index) {
  return run / "frames" / fmt::format("frame_{:06}.png", index);
}

/// frames/frame_000000.png and so on. A last frame that falls between the regular times is left out of the
/// bookmark, so the frames of a continued run equal those of an unbroken one.
class FrameOutput : public Output {
 public:
  explicit FrameOutput(const OutputContext& context)
      : comm_(context.comm),
        folder_(context.options.folder),
        interval_(context.input.output.frame_interval),
        fields_(context.input.picture.fields()),
        renderer_(context.input.picture, context.input.scene_info(), comm_),
        regular_frames_(context.count(0)) {
    if (interval_ == 0) return;
    on_root(comm_, [&] {
      create_directories(folder_ / "frames");
      for (std::int64_t later = regular_frames_; remove(frame_path(folder_, later));) ++later;
      check_frames(context);
    });
  }

  void record(Simulation& simulation, const Moment& moment) override {
    if (interval_ == 0) return;
    const bool regular = moment.reaches(interval_);
    if (!regular && !moment.last) return;
    const Image image = renderer_.draw({moment.time, simulation.particles(fields_), simulation.poses()});
    on_root(comm_, [&] { write_png(frame_path(folder_, regular_frames_), image); });
    if (regular) ++regular_frames_;
  }

  std::vector<double> bookmark() override { return {static_cast<double>(regular_frames_)}; }

 private:
  Communicator comm_;
  std::filesystem::path folder_;
  double interval_;  ///< 0 for no frames; the count is still handed on, for a later part of the run
  std::vector<std::string> fields_;
  Renderer renderer_;
  std::int64_t regular_frames_;
};

}  // namespace

std::unique_ptr<Output> make_frame_output(const OutputContext& context) {
  return std::make_unique<FrameOutput>(context);
}

void check_frames(const OutputContext& context) {
  std::int64_t left = 0;
  for (std::int64_t index = 0; index < context.count(0); ++index)
    left += exists(frame_path(context.options.folder, index)) ? 1 : 0;
  context.report_missing("frames", "pictures", left, context.count(0));
}

}  // namespace slosh
