#include "app/command.hpp"
#include "app/maps/map_job.hpp"
#include "app/maps/twin_study.hpp"

namespace flatland::app {
namespace {

class EmbedCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.output(output_, "The map: HDF5, or by its name .npy, .csv, .tsv or .h5ad");
    map_.declare(arguments);
    twins_.declare(arguments);
  }

  void run(Runtime& runtime) override {
    EmbedOptions options = map_.library_options();
    resolve(options, kMaxRows);
    const Context context(runtime.comm, options, &runtime.monitor);
    io::check_result_output(runtime.comm, output_, map_.files());
    twins_.check(runtime.comm, map_, std::vector<MethodOptions>{options},
                 std::filesystem::path(output_).replace_extension() += "-twins");
    map_.prepare_checkpoint(runtime.comm, {output_}, map_.files());

    MapJob job(context, map_);
    twins_.prepare(context, job);
    twins_.tune(context, options);
    const std::vector<MethodOptions> planned{options};
    io::Result result =
        job.result_of(embed(runtime.comm.handle(), job.plan(planned), options, &runtime.monitor));
    result.record.phases = runtime.monitor.costs_since();

    {
      const Phase phase(context, "write");
      io::write_result(runtime.comm, output_, result);
    }
    twins_.test(context, planned, std::vector{std::as_const(result.embedding).view()});
    runtime.print(twins_.text());
  }

 private:
  MapArguments map_;
  TwinStudy twins_;
  std::string output_;
};

}  // namespace

CommandEntry embed_command() {
  return {"embed", make_command<EmbedCommand>, "Draw one map"};
}

}  // namespace flatland::app
