#include "io/plot/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/markup.hpp"

namespace brink::io {
namespace {

constexpr std::string_view style = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
.table { overflow-x: auto; margin: 1rem 0 }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .55rem; text-align: right; border-bottom: 1px solid #ddd }
th { vertical-align: bottom; border-color: #555; line-height: 1.2 }
td { white-space: nowrap }
th:first-child, td:first-child { text-align: left; white-space: normal; min-width: 7rem }
figure { margin: 1rem 0 }
figcaption { color: #555; font-size: .9rem }
figure > svg { max-width: 100%; height: auto; font-size: 13px }
pre { background: #f6f6f6; padding: 1rem; overflow: auto; white-space: pre-wrap; overflow-wrap: anywhere; max-height: 24rem }
.answer { font-size: 1.15rem; background: #eef4fb; border-left: 4px solid #0050b2; padding: .5rem 1rem }
.warning { background: #fff3cd; border-left: 4px solid #c77700; padding: .5rem 1rem }
.grave { background: #fde7e9; border: 5px solid #b3001b; padding: .7rem 1rem 0 }
.grave strong { font-size: 1.35rem; color: #b3001b }
.grave li::first-letter { text-transform: uppercase }
.answer + .answer { margin-top: -.8rem }
p { overflow-wrap: anywhere }
@page { margin: 16mm }
@media print {
  html { font-size: 10pt; print-color-adjust: exact; -webkit-print-color-adjust: exact }
  body { font-size: 1rem; max-width: none; margin: 0; padding: 0 }
  h2, h3 { break-after: avoid }
  figure, tr, .answer, .warning, .grave { break-inside: avoid }
  figure > svg { max-height: 115mm }
  .answer { font-size: 1rem }
  .table { overflow: visible }
  table { font-size: 8pt }
  td { white-space: normal }
  pre { max-height: none; overflow: visible; font-size: 7.5pt }
}
)";

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escape_markup(text));
}

}  // namespace

Report::Report(std::string_view title)
    : html_(fmt::format(
          "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{}<style>{}</style>\n{}",
          element("title", title), style, element("h1", title))) {}

void Report::heading(std::string_view text) {
  html_ += element("h2", text);
}

void Report::paragraph(std::string_view text) {
  html_ += element("p", text);
}

void Report::answer(std::string_view text) {
  html_ += fmt::format("<p class=\"answer\">{}</p>\n", escape_markup(text));
}

void Report::list(const Words& items) {
  html_ += "<ul>\n";
  for (const std::string& item : items) html_ += element("li", item);
  html_ += "</ul>\n";
}

void Report::warning(std::string_view text) {
  html_ += fmt::format("<p class=\"warning\">Warning: {}</p>\n", escape_markup(text));
}

void Report::grave(std::string_view advice, const Words& warnings) {
  html_ += "<div class=\"grave\" role=\"alert\">\n" + element("strong", advice);
  list(warnings);
  html_ += "</div>\n";
}

void Report::listing(std::string_view text) {
  html_ += fmt::format("<pre>{}</pre>\n", escape_markup(text));
}

void Report::table(const std::vector<Words>& rows) {
  html_ += "<div class=\"table\"><table>\n<thead>";
  for (const Words& row : rows) {
    html_ += "<tr>";
    for (const std::string& cell : row) html_ += element(&row == rows.data() ? "th" : "td", cell);
    html_ += &row == rows.data() ? "</tr></thead>\n" : "</tr>\n";
  }
  html_ += "</table></div>\n";
}

void Report::figure(std::string_view svg, std::string_view caption) {
  html_ += fmt::format("<figure>\n{}\n{}</figure>\n", svg, element("figcaption", caption));
}

}  // namespace brink::io
