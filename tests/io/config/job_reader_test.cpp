#include "io/config/job_reader.hpp"

#include <fmt/format.h>

#include "errors.hpp"

namespace brink::testing {
namespace {

io::Document document(const std::string& text) {
  return {.file = "job.yaml", .root = io::parse_yaml(text, "job.yaml")};
}

std::string refusal(const std::string& text) {
  return error_of([&] { return document(text); });
}

TEST(Yaml, RefusesWhatTheLibraryWouldLetThrough) {
  EXPECT_THAT(refusal("a: &self [1, *self]\n"), HasSubstr("inside the value that it names"));
  EXPECT_THAT(refusal("a: 1\nb: \"open\nc: 2\n"), HasSubstr("job.yaml:2: a quote is never closed"));
  EXPECT_THAT(refusal("a: 1\n---\nb: 2\n"), HasSubstr("second YAML document"));
  EXPECT_THAT(refusal("a: {rho: max(x, 1)}\n"), HasSubstr("needs quotes"));
  EXPECT_THAT(refusal("rho: x < 0.5 ? 1 : 2\n"), HasSubstr("needs quotes"));
  EXPECT_THAT(refusal("a:\n\tb: 1\n"), HasSubstr("job.yaml:2: a tab"));
  EXPECT_THAT(refusal(",\n"), HasSubstr("not valid YAML"));
}

TEST(Yaml, LimitsAliasExpansionAndNesting) {
  std::string bomb = "a0: &a0 [1, 1]\n";
  for (int i = 1; i < 40; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(refusal("a: " + std::string(600'000, '[')), HasSubstr("over 500000 brackets"));
  EXPECT_THAT(refusal(bomb), HasSubstr("over 2000000 values"));
  std::string long_text = "a: &a " + std::string(1'000'000, 'x') + "\nb: [*a";
  for (int i = 0; i < 50'000; ++i) long_text += ", *a";
  EXPECT_THAT(refusal(long_text + "]"), HasSubstr("over 2000000 values"));
  EXPECT_THAT(refusal("a: " + std::string(100, '[') + std::string(100, ']')), HasSubstr("nested too deeply"));
}

TEST(Yaml, MergesAnchorsUnderAMapsOwnKeys) {
  io::JobReader job(document("---\nbase: &base {a: 1, b: 2}\nother: {b: 010, <<: *base}\n...\n"));
  EXPECT_EQ(job["other"]["a"].count(0), 1);
  EXPECT_EQ(job["other"]["b"].count(0), 10);
}

TEST(JobReader, NamesTheFileLineAndNearestKey) {
  io::JobReader job(document("scheme:\n  ordre: 5\n  precision: fp46\n  cells: 2.5\n"));
  EXPECT_THAT(error_of([&] { job["scheme"].allow({"precision", "order", "cells"}); }),
              HasSubstr("job.yaml:2: scheme.ordre: unknown key; did you mean 'order'?"));
  EXPECT_THAT(error_of([&] { return job["scheme"]["precision"].word({"df", "fp64"}); }),
              HasSubstr("job.yaml:3: scheme.precision: 'fp46' is not a choice; did you mean 'fp64'?"));
  EXPECT_THAT(error_of([&] { return job["scheme"]["cells"].count(1); }),
              HasSubstr("job.yaml:4: scheme.cells: must be a whole"));
  EXPECT_THAT(error_of([&] { return job["scheme"]["end"].number(io::positive); }),
              HasSubstr("job.yaml:1: scheme.end: this key is required"));
}

TEST(JobReader, RecordsValuesAndDefaults) {
  io::JobReader job(document("a: {n: 1e5, list: [1, 1/4], word: FP64}\n"));
  job["a"]["n"].count(0);
  job["a"]["list"].numbers(io::positive);
  job["a"]["word"].word({"fp64"});
  job["b"]["flag"].flag(true);
  std::string text = to_json(job.resolved());
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_EQ(text, R"({"a":{"n":100000,"list":[1.0,0.25],"word":"fp64"},"b":{"flag":true}})");
}

TEST(JobReader, OverridesReplaceAndAddValues) {
  io::Document changed = document("grid: {cells: [4, 4]}\nname: x\n");
  changed.set("grid.cells.1=7");
  changed.set("grid.cells.1", 9);
  changed.set("time.end=2");
  changed.set("time.end=-1");
  EXPECT_THAT(error_of([&] { changed.set("name.first=1"); }), HasSubstr("single value"));
  EXPECT_THAT(error_of([&] { changed.set("grid"); }), HasSubstr("key.path=value"));
  io::JobReader job(changed);
  EXPECT_EQ(job["grid"]["cells"].numbers(io::positive), (std::vector{4.0, 9.0}));
  EXPECT_THAT(error_of([&] { return job["time"]["end"].number(io::positive); }),
              HasSubstr("job.yaml (--set): time.end: must be positive"));
}

}  // namespace
}  // namespace brink::testing
