#pragma once

#include "layout/objective.hpp"

namespace flatland {

/// t-SNE's repulsion between all pairs, scaled for edge weights that sum to the number of rows.
std::unique_ptr<ForceTerm> exact_student_repulsion(double dof);
/// The grid may grow finer as the epochs pass. With none, it is the finest at once.
std::unique_ptr<ForceTerm> grid_student_repulsion(double dof, int epochs = 0);

}  // namespace flatland
