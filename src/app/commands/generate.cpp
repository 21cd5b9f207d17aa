#include "app/command.hpp"
#include "app/inputs/synthetic.hpp"
#include "io/result.hpp"

namespace flatland::app {
namespace {

class GenerateCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.operand("kind", kind_, "What to make").choices(synthetic_kinds());
    arguments.output(output_, "The points: HDF5, or by its name .npy, .csv or .tsv");
    options_.visit(arguments);
    arguments.at("rows").letter('n');
  }

  void run(Runtime& runtime) override {
    const Context context(runtime.comm, options_, &runtime.monitor);
    io::check_result_output(runtime.comm, output_, {});
    const io::Input input = synthesize(context, kind_, options_);

    io::Record record{{{"kind", kind_}}, runtime.monitor.costs_since()};
    io::store_options(record.attributes, options_);
    const Phase phase(context, "write");
    io::write_points(runtime.comm, output_, input, record);
  }

 private:
  std::string kind_;
  SyntheticOptions options_;
  std::string output_;
};

}  // namespace

CommandEntry generate_command() {
  return {"generate", make_command<GenerateCommand>, "Make test data"};
}

}  // namespace flatland::app
