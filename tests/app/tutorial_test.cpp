#include <gtest/gtest.h>

#include <sstream>

#include "program.hpp"

namespace brink::testing {
namespace {

TEST(Tutorial, RunsAsWritten) {
  const Scratch folder;
  std::string script =
      fmt::format("set -e; cd '{}'; brink() {{ {} \"$@\" --quiet; }}\n", (folder / "").string(), program());
  std::istringstream lines(io::read_text("docs/tutorial.md"));
  bool is_code = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      is_code = line == "```sh";
    } else if (is_code) {
      script += line + '\n';
    }
  }
  const std::string command = "sh " + folder.write("tutorial.sh", script).string();
  ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)

  const auto summary = [&](const std::string& path) {
    return read_json(folder / ("out/" + path + "/summary.json"));
  };
  EXPECT_NEAR(summary("wave/converge")["series"][0]["fitted_order"].number(), 5, 0.2);
  EXPECT_GT(summary("sensors/regions")["inner_cells"].number(), 0);
  EXPECT_EQ(summary("between/emulate")["runs"], 5);
  EXPECT_EQ(summary("pulse/study")["members"]["reused"], 88);
}

}  // namespace
}  // namespace brink::testing
