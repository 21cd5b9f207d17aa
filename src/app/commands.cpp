#include "app/command.hpp"
#include "core/table.hpp"

namespace flatland::app {

FLATLAND_TABLE(CommandEntry, commands, compare_command, embed_command, score_command, sweep_command,
               neighbors_command, plot_command, transform_command, scaling_command, plan_command,
               generate_command, convert_command)

}  // namespace flatland::app
