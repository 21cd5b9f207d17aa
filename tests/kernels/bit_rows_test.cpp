#include "kernels/bit_rows.hpp"

#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/instruction_sets.hpp"

namespace flatland::kernels {

TEST_CASE("counted bits give Jaccard's distance") {
  Matrix<float> rows = testing::noise(4, GENERATE(1, 64, 77, 130));
  for (float& value : rows.values()) value = value > 0 ? 1 : 0;
  const std::vector<Row> chosen{3, 0, 1};
  testing::on_each_instruction_set([&] {
    std::vector<float> found(chosen.size());
    BitRows(rows).jaccard_distances(rows.row(0), chosen, found.data());
    for (std::size_t at = 0; at < chosen.size(); ++at) {
      CHECK(found[at] ==
            Approx(testing::plain_distance(Distance::kJaccard, rows.row(0), rows.row(chosen[at]))));
    }
  });
}

}  // namespace flatland::kernels
