#include "layout/student_repulsion.hpp"

#include <array>

#include "comm/exact_sum.hpp"
#include "layout/pool.hpp"
#include "layout/student_field.hpp"

namespace flatland {
namespace {

using kernels::PairLaw;

class ExactStudentRepulsion : public ForceTerm {
 public:
  explicit ExactStudentRepulsion(float dof)
      : kernel_{dof == 1 ? PairLaw::kCauchy : PairLaw::kStudent, 1 / dof, dof},
        force_{dof == 1 ? PairLaw::kSquaredCauchy : PairLaw::kStudent, 1 / dof, dof + 1} {}

  void prepare(const Epoch& epoch) override {
    everyone_ = share_pool(epoch, numbers_of({0, epoch.all_rows}), epoch.all_rows);
    ones_.assign(everyone_.cols(), 1.0F);
    Buffer<float> own_sums(epoch.own.rows(), 0.0F);
    for_windows(epoch.own.rows(), [&](Range rows) {
      sum_pair_law(kernel_, runs(epoch, rows).pairs(everyone_, ones_.data()), &own_sums[rows.begin]);
    });
    const std::vector<double> sums(own_sums.begin(), own_sums.end());
    const auto selves = static_cast<double>(epoch.all_rows);
    const double total = std::max(exact_sum(epoch.context.comm, sums) - selves, 1e-3 * selves);
    strengths_.fill(static_cast<float>(-selves / total));
  }

  void add(const Epoch& epoch, Range rows, MatrixView<float> forces) override {
    add_pair_forces(force_, runs(epoch, rows).pairs(everyone_, ones_.data()), strengths_.data(), forces);
  }

 private:
  static PoolRuns runs(const Epoch& epoch, Range rows) {
    return {epoch, rows, {epoch.all_rows, epoch.all_rows, 1}, 0};
  }

  PairLaw kernel_;
  PairLaw force_;
  Matrix<float> everyone_;
  Buffer<float> ones_;
  std::array<float, kWindowRows> strengths_{};
};

class GridStudentRepulsion : public ForceTerm {
 public:
  GridStudentRepulsion(double dof, int epochs) : field_(dof), epochs_(epochs) {}

  void prepare(const Epoch& epoch) override {
    const Comm& comm = epoch.context.comm;
    const Traffic before = comm.traffic();
    const double total = field_.update(comm, epoch.own, epoch.all_rows,
                                       epochs_ > 0 ? static_cast<double>(epoch.number) / epochs_ : 1);
    comm.count_as_cells(before);
    // The sum of the pairs' forces is minus half the gradient of the kernel's sum.
    factor_ = static_cast<float>(-0.5 * static_cast<double>(epoch.all_rows) / total);
  }

  void add(const Epoch& epoch, Range rows, MatrixView<float> forces) override {
    field_.add_gradients(rows.begin, epoch.anchors(rows), factor_, forces);
  }

 private:
  StudentField field_;
  int epochs_;
  float factor_ = 0;
};

}  // namespace

std::unique_ptr<ForceTerm> exact_student_repulsion(double dof) {
  return std::make_unique<ExactStudentRepulsion>(static_cast<float>(dof));
}

std::unique_ptr<ForceTerm> grid_student_repulsion(double dof, int epochs) {
  return std::make_unique<GridStudentRepulsion>(dof, epochs);
}

}  // namespace flatland
