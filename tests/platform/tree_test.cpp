#include "brink/tree.hpp"

#include "brink/by_name.hpp"
#include "errors.hpp"

namespace brink::testing {
namespace {

using ::testing::ElementsAre;

template <class T>
concept Ordered = requires(const T& value) { value < 1.0; };

// JSON has null for NaN, and a library's ordering puts null below every number.
static_assert(!Ordered<Tree>);

TEST(Trees, GiveOnlyWhatTheyHold) {
  const Tree tree{{"steps", 3}, {"time", 0.5}, {"lost", {}}, {"cells", std::vector{4, 8}}, {"done", true}};
  EXPECT_THAT(tree.keys(), ElementsAre("steps", "time", "lost", "cells", "done"));
  EXPECT_EQ(tree["steps"].number(), 3);
  EXPECT_EQ(tree["cells"][1].integer(), 8);
  EXPECT_TRUE(tree["done"].boolean());
  EXPECT_EQ(error_of([&] { return tree["lost"].number(); }), "expected a number, and found null");
  EXPECT_EQ(error_of([&] { return tree["time"].integer(); }), "expected an integer, and found a number");
  EXPECT_THAT(error_of([&] { return tree["step"]; }), HasSubstr("no key 'step' among: steps, time"));
  EXPECT_EQ(error_of([&] { return tree["cells"][2]; }), "there is no item 2 in a list of 2");
  EXPECT_EQ(error_of([] { return Tree{{"a", 1}, {"a", 2}}; }), "the key 'a' is repeated");
}

TEST(Trees, GrowMergeAndCompareByValue) {
  Tree tree;
  tree["seconds"]["total"] = 2;
  tree["list"].push_back("a");
  tree.merge({{"seconds", {{"members", 1}}}, {"list", Tree::list({"b"})}});
  EXPECT_TRUE(tree == Tree({{"seconds", {{"total", 2.0}, {"members", 1}}}, {"list", Tree::list({"b"})}}));
  EXPECT_FALSE(Tree(1) == Tree(true) || Tree(0) == Tree() || Tree("1") == Tree(1) || Tree(NAN) == Tree(NAN));
  tree = tree["seconds"];
  EXPECT_THAT(tree.keys(), ElementsAre("total", "members"));
}

TEST(ValuesByName, KeepTheirOrderAndNameWhatThereIs) {
  const ByName<int> values{{"b", 1}, {"a", 2}};
  EXPECT_THAT(values.names(), ElementsAre("b", "a"));
  EXPECT_EQ(values.at("a"), 2);
  EXPECT_EQ(error_of([&] { return values.at("c"); }), "there is no 'c' among: b, a");
}

TEST(Trees, KeepReferencesToTheirPartsValid) {
  Tree tree;
  Tree& grid = tree["grid"];
  for (int n = 0; n < 100; ++n) tree[std::to_string(n)] = n;
  grid["cells"] = 4;
  tree.merge(tree["grid"]);
  EXPECT_EQ(tree.at("cells").integer(), 4);
  EXPECT_THAT(error_of([&] { return tree.at("cels"); }), HasSubstr("no key 'cels'"));
  const Tree copy = tree;
  grid["cells"] = 8;
  EXPECT_EQ(copy["grid"]["cells"].integer(), 4);
}

}  // namespace
}  // namespace brink::testing
