// The tables and sentences that a study's text and its report share.
#pragma once

#include <vector>

#include "results/commands.hpp"

namespace brink::results {

std::vector<io::Words> coverage_table(const Validation& validation);
/// Empty unless a region fell short of its confidence, though by too little for a warning.
std::string shortfall_note(const Validation& validation, const RegionSettings& settings);
/// "the emulator's RMS error was 0.01"
std::string emulator_error_in_words(const Validation& validation);
std::vector<io::Words> sensitivity_table(const StudyResult& result);
std::vector<io::Words> scalar_table(const Tree& scalars);
/// Of a case's study: on which grids its members ran, and whether its answers allow for their error.
std::string grids_in_words(const jobs::StudyFindings& findings);
/// What the table leaves out: the ranges' meaning, the chances, and why anything is withheld.
io::Words scalar_sentences(const jobs::StudyFindings& findings, const Tree& scalars);
/// As in the summary, but in the report's units, with which their names end.
Tree scalars_in_units(const jobs::StudyFindings& findings);

std::string chance_in_words(double chance);
std::string range_in_words(double low, double high);
/// Rounded upwards, to two digits.
std::string bound_in_words(double bound);
/// The verdict and the chance that the limit is passed at each probe, taken alone.
std::vector<io::Words> chance_table(const jobs::LimitFindings& limit);

/// What makes the band between the regions, and what would narrow it. Nothing if there is none.
io::Words band_advice(const jobs::LimitFindings& limit, const StudySettings& settings);

/// "The limit is passed possibly at gate; surely not at door."
std::string probe_verdicts(const jobs::LimitFindings& limit);

}  // namespace brink::results
