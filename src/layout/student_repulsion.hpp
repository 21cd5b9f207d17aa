#pragma once

#include "layout/objective.hpp"

namespace flatland {

/// t-SNE's repulsion between all pairs, scaled for edge weights that sum to the number of rows.
std::unique_ptr<ForceTerm> exact_student_repulsion(double dof);
/// The first `rough_epochs` may use a coarser grid.
std::unique_ptr<ForceTerm> grid_student_repulsion(double dof, int rough_epochs = 0);

}  // namespace flatland
