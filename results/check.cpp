#include "platform/describe_duration.hpp"
#include "results/commands.hpp"
#include "results/settings_text.hpp"

namespace brink::results {

/// With the remark as a comment, the text is itself a job file.
void describe(const jobs::CheckFindings& /*findings*/, const Tree& summary, Text& text) {
  text.line("{}", settings_text(summary["settings"]));
  const bool is_least = summary["kind"] == "regions job";  // its simulation's size depends on the fit
  text.line("# A valid {}. It needs {} {:.3g} GB of memory on the {}, where {:.3g} GB is free.",
            summary["kind"].text(), is_least ? "at least" : "about", summary["bytes_needed"].number() / 1e9,
            summary["device"] == "gpu" ? "GPU" : "CPU", summary["bytes_free"].number() / 1e9);
  if (summary.contains("host_bytes_needed")) {
    text.line("# The study also needs about {:.3g} GB on the host, where {:.3g} GB is free.",
              summary["host_bytes_needed"].number() / 1e9, summary["host_bytes_free"].number() / 1e9);
  }
  if (const std::string note = resolution_note(summary); !note.empty()) text.line("# {}", note);
  if (const std::string note = fire_note(summary); !note.empty()) text.line("# {}", note);
  if (!summary.contains("estimate")) return;
  const Tree& estimate = summary["estimate"];
  const Tree& study = estimate["study_seconds"];
  text.line("# By a short trial, a run takes roughly {:.0f} steps and {} here{}.", estimate["steps"].number(),
            describe_duration(estimate["run_seconds"].number()),
            study.is_null() ? "" : ", and the study " + describe_duration(study.number()));
}

io::Report report_on(const jobs::LayoutFindings& findings, const ReportOpening& opening) {
  io::Report report = opening.start(
      "Layout",
      {"The case is valid, and its solids, bursts and probes lie on the grid as drawn below. " +
       resolution_note(opening.summary)},
      {"The flow was not solved, so this does not show whether a fixed end time is late enough."});
  report.heading("The site");
  for (const jobs::View& view : findings.views) report.figure(io::draw(view.map), view.caption);
  if (findings.bursts.empty()) return report;
  report.heading("Bursts");
  report.paragraph(
      "A burst is followed on a fine radial grid at first, until its front spans enough cells or nears "
      "something.");
  report.table(findings.bursts);
  return report;
}

}  // namespace brink::results
