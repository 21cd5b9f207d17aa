#include "quality/measures.hpp"

#include "core/table.hpp"

namespace flatland::quality {

FLATLAND_TABLE(Measure, measures, silhouette_measure, davies_bouldin_measure, calinski_harabasz_measure,
               label_agreement_measure, trustworthiness_measure, continuity_measure, neighbor_recall_measure,
               triplet_accuracy_measure, distance_correlation_measure, global_score_measure, clumping_measure)

}  // namespace flatland::quality
