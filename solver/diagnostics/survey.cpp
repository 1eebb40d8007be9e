#include "solver/diagnostics/survey.hpp"

#include "platform/device/buffer.hpp"
#include "platform/device/loops.hpp"

namespace brink::solver {

Survey survey_of(const Layout& layout, const double* state, double gamma, Queue& queue) {
  const Buffer<Survey> rows(queue, layout.rows());
  with_dimensions(layout.dimensions, [&]<int Dim>() {
    reduce_columns(queue, layout.cells[0], rows.size(),
                   SurveyRows<Dim>{.layout = layout, .state = state, .gamma = gamma, .rows = rows.data()});
  });
  Survey whole;
  for (const Survey& row : rows.to_host()) whole.merge(row);
  return whole;
}

}  // namespace brink::solver
