#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <exception>

#include "app/action.hpp"
#include "app/commands.hpp"
#include "app/machine/launcher.hpp"
#include "app/stop_requests.hpp"
#include "app/text.hpp"
#include "app/version.hpp"
#include "domains/error.hpp"

namespace slosh {
namespace {

const CLI::Range step_counts(std::int64_t{0}, std::int64_t{1} << 53, "0 or more");

void add_overrides(CLI::App& command, std::vector<std::string>& overrides) {
  // One by one, since CLI11 would split a list such as [0,0,1] at its commas.
  command.add_option("--set", "Override a key of the scene, as in fluid.spacing=0.01")
      ->type_name("KEY=VALUE")
      ->take_all()
      ->expected(1)
      ->each([&overrides](const std::string& setting) { overrides.push_back(setting); });
}

/// Left to itself, CLI11 would read a path from a stream, and so stop at its first blank.
CLI::Option* add_path(CLI::App& command, const char* name, std::filesystem::path& path, const char* help) {
  return command.add_option_function<std::string>(
      name, [&path](const std::string& text) { path = text; }, help);
}

void add_scene(CLI::App& command, SceneOptions& scene) {
  add_path(command, "scene", scene.path, "The scene, a TOML file")->required();
  add_overrides(command, scene.overrides);
}

void add_run(CLI::App& program, Action& action) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command = *program.add_subcommand("run", "Simulate a scene; under mpirun, on many ranks");
  add_scene(command, options->scene);
  add_path(command, "-o,--output", options->folder, "The run's folder; default: runs/SCENE")
      ->type_name("DIR");
  command.add_option("--steps", options->last_step, "Stop after this step")->check(step_counts);
  command.add_flag("--resume", options->resume, "Continue from the folder's checkpoint, if it holds a run");
  command
      .add_option_function<std::string>(
          "--walltime",
          [=](const std::string& text) {
            options->walltime = seconds_from_clock(text);
            if (!options->walltime)
              throw CLI::ValidationError("--walltime",
                                         "expected minutes, MM:SS, HH:MM:SS or D-HH[:MM[:SS]], not " + text);
          },
          "Checkpoint and stop within this time")
      ->type_name("TIME");
  command.add_option("--catalyst", "Run a ParaView Catalyst script as the run goes")
      ->type_name("SCRIPT.py")
      ->take_all()
      ->expected(1)
      ->each([=](const std::string& path) { options->scripts.emplace_back(path); });
  command
      .add_option_function<std::string>(
          "--live", [=](const std::string& text) { options->live = text; },
          "Connect to a ParaView there, to watch and steer")
      ->type_name("HOST:PORT");

  command.callback([options, &action] {
    if (options->folder.empty()) options->folder = "runs" / options->scene.path.stem();
    action = [options] {
      catch_stop_signals();
      return with_status_on_all_ranks([&](const Communicator& comm) { return run_scene(*options, comm); })();
    };
  });
}

void add_check(CLI::App& program, Action& action) {
  struct Options {
    SceneOptions scene;
    int ranks = 1;
    bool resolved = false;
    bool json = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *program.add_subcommand("check", "Validate a scene and say what it will take");
  add_scene(command, options->scene);
  command.add_option("--ranks", options->ranks, "The ranks that it will run on")
      ->check(CLI::Range(1, 1 << 24));
  CLI::Option* resolved =
      command.add_flag("--resolved", options->resolved, "Print the scene with all its defaults instead");
  command.add_flag("--json", options->json, "Print the report as JSON")->excludes(resolved);
  command.callback([options, &action] {
    action = on_first_process([options] {
      const auto check = options->json ? check_scene_as_json : check_scene;
      options->resolved ? print_resolved_scene(options->scene) : check(options->scene, options->ranks);
    });
  });
}

void add_render(CLI::App& program, Action& action) {
  const auto options = std::make_shared<RenderOptions>();
  CLI::App& command = *program.add_subcommand("render", "Draw pictures of a run's snapshots");
  add_path(command, "run", options->source, "A run's folder, or one of its snapshots")->required();
  add_path(command, "-o,--output", options->folder, "Where to write; default: the run's frames/")
      ->type_name("DIR");
  add_overrides(command, options->overrides);
  command.callback(
      [options, &action] { action = on_all_ranks(std::bind_front(render_snapshots, *options)); });
}

void add_example(CLI::App& program, Action& action) {
  struct Options {
    std::string name;
    std::string folder = ".";
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *program.add_subcommand("example", "List the bundled scenes, or write one out");
  command.add_option("name", options->name, "The scene to write, with the files that it needs");
  command.add_option("-o,--output", options->folder, "Where to write; default: here")->type_name("DIR");
  command.callback([options, &action] {
    action = on_first_process([options] {
      options->name.empty() ? list_examples() : write_example(options->name, options->folder);
    });
  });
}

void add_bench(CLI::App& program, Action& action) {
  const auto options = std::make_shared<BenchOptions>();
  CLI::App& command = *program.add_subcommand("bench", "Time the standard scenes");
  command.add_option("names", options->names, "The benchmarks to run; default: the standard ones");
  command.add_flag("--list", options->list, "List the benchmarks");
  command.add_option("--particles", options->sizes, "The sizes to run, as in 125k,1M")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1.0, 1e15))
      ->transform(CLI::AsNumberWithUnit(std::map<std::string, double>{{"k", 1e3}, {"m", 1e6}, {"g", 1e9}}))
      ->option_text("N,...");
  command.add_option("--steps", options->steps, "The most steps to time")->check(CLI::Range(1, 1 << 30));
  add_overrides(command, options->overrides);
  add_path(command, "--json", options->json, "Write the results to this file too")->type_name("FILE");
  command.callback([options, &action] { action = on_all_ranks(std::bind_front(run_benchmarks, *options)); });
}

void add_info(CLI::App& program, Action& action) {
  program.add_subcommand("info", "Say what this slosh was built with")->callback([&action] {
    action = on_all_ranks(print_info);
  });
}

Action parse(int argc, char** argv) {
  CLI::App program("Simulates tanks of liquid, and gravitating bodies, on CPUs and GPUs.", "slosh");
  program.set_version_flag("--version", fmt::format("slosh {}", version()));
  program.require_subcommand(0, 1);
  Action action;
  for (const auto add : {add_run, add_check, add_render, add_example, add_bench, add_info})
    add(program, action);
  try {
    program.parse(argc, argv);
    if (program.get_subcommands().empty()) throw CLI::CallForHelp();
  } catch (const CLI::Success& request) {
    if (is_first_process()) program.exit(request);
    return [] { return exit_status::finished; };
  } catch (const CLI::ParseError& error) {
    return on_first_process(
        [message = fmt::format("{}; see slosh --help", error.what())] { throw InputError(message); });
  }
  return action;
}

}  // namespace
}  // namespace slosh

int main(int argc, char** argv) {
  std::set_terminate(slosh::end_all_ranks);
  return slosh::parse(argc, argv)();
}
