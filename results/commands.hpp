// What each command's findings look like: as text, as the body of a report, and as files of their own. A
// command without an overload has no report, or no such files.
#pragma once

#include <string>

#include "io/plot/report.hpp"
#include "jobs/findings.hpp"
#include "results/destination.hpp"
#include "results/text.hpp"

namespace brink::results {

class MemberFolder;

void describe(const jobs::RunFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::ConvergeFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::EmulateFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::EmulateFieldsFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::RegionsFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::CoverageFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::StudyFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::DesignFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::BenchmarkFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::CheckFindings& findings, const Tree& summary, Text& text);
void describe(const jobs::CompareFindings& findings, const Tree& summary, Text& text);

/// Every report opens with its answer, then its warnings, and then what it does not cover. Only grave
/// warnings come before the answer.
struct ReportOpening {
  std::string job_name;
  const std::vector<std::string>& warnings;
  const Tree& summary;

  [[nodiscard]] io::Report start(const std::string& title, const io::Words& answers,
                                 const io::Words& not_covered) const;
};

io::Report report_on(const jobs::RunFindings& findings, const ReportOpening& opening);
io::Report report_on(const jobs::LayoutFindings& findings, const ReportOpening& opening);
io::Report report_on(const jobs::ConvergeFindings& findings, const ReportOpening& opening);
io::Report report_on(const jobs::EmulateFindings& findings, const ReportOpening& opening);
io::Report report_on(const jobs::EmulateFieldsFindings& findings, const ReportOpening& opening);
io::Report report_on(const jobs::BenchmarkFindings& findings, const ReportOpening& opening);
io::Report report_on(const jobs::RegionsFindings& findings, const ReportOpening& opening);
io::Report report_on(const jobs::CoverageFindings& findings, const ReportOpening& opening);
io::Report report_on(const jobs::StudyFindings& findings, const ReportOpening& opening);
io::Report report_on(const jobs::CompareFindings& findings, const ReportOpening& opening);

/// The whole page, which ends with how to make it again; empty if the command has none.
std::string report_page(const jobs::Findings& findings, const std::vector<std::string>& warnings,
                        const Tree& summary);

/// What a blast among solids leaves out, for a run and for a study.
io::Words site_caveats(const Problem& problem);
/// A sentence on the summary's resolution; empty if it has none.
std::string resolution_note(const Tree& summary);
/// A sentence, if a vessel of fuel is taken to burst without a fire.
std::string fire_note(const Tree& releases);
/// A table of the bursts and the clouds, if there are any.
void add_sources(io::Report& report, const Tree& releases, const jobs::Display& display);

/// What the root needs to write those files.
struct Saving {
  Destination& to;
  const Tree& settings;
  const MemberFolder* members;  ///< if they were stored there
};

void write_files(const jobs::RunFindings& findings, const Saving& saving);
void write_files(const jobs::ConvergeFindings& findings, const Saving& saving);
void write_files(const jobs::EmulateFindings& findings, const Saving& saving);
void write_files(const jobs::EmulateFieldsFindings& findings, const Saving& saving);
void write_files(const jobs::RegionsFindings& findings, const Saving& saving);
void write_files(const jobs::StudyFindings& findings, const Saving& saving);
void write_files(const jobs::DesignFindings& findings, const Saving& saving);
void write_files(const jobs::CompareFindings& findings, const Saving& saving);

/// Throws InputError unless a job made the result.
const jobs::Findings& findings_of(const JobResult& result);

}  // namespace brink::results
