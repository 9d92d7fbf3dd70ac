#include "neural/neural.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>

#include "base/diagnostic.hpp"
#include "base/files.hpp"
#include "neural/npy.hpp"
#include "neural/terms.hpp"

namespace propter::neural {
namespace {

using ground::NeuralCall;
using Numbers = std::vector<double>;

const NeuralCall colour_call{{}, "colour_net", {"img"}, {"red", "green", "blue"}};

Numbers chances(const std::vector<NeuralCall>& calls, const Binding& binding) {
  Budget budget;
  const auto lists = run_networks(calls, {}, {.bindings = {{"colour_net", binding}}}, budget);
  return {lists.items().begin(), lists.items().end()};
}

std::string refusal(const NeuralCall& call, const Binding& binding) {
  try {
    chances({call}, binding);
  } catch (const Diagnostic& diagnostic) {
    return diagnostic.message;
  }
  return "accepted";
}

Binding constant(const Numbers& row, bool logits = false, double temperature = 1) {
  return {function_network([row](std::span<const CallTerms>) { return Tensor{{1, row.size()}, row}; }), logits,
          temperature};
}

Binding table(const std::string& text) {
  const std::string path = testing::TempDir() + "propter-outputs-" + std::to_string(getpid()) + ".csv";
  write_file(path, text);
  Binding binding{table_network(path)};
  std::filesystem::remove(path);
  return binding;
}

void expect_close(const Numbers& found, const Numbers& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-12);
}

TEST(Networks, RunOncePerDistinctInputAndInBatches) {
  std::vector<NeuralCall> calls;
  calls.reserve(600);
  for (int i = 0; i < 600; ++i) calls.push_back({{}, "colour_net", {std::to_string(i % 300)}, {"a", "b"}});
  std::vector<std::size_t> batches;
  const auto network = function_network([&](std::span<const CallTerms> batch) {
    batches.push_back(batch.size());
    Tensor result{{batch.size(), 2}, {}};
    for (const CallTerms& terms : batch)
      result.values.insert(result.values.end(), {std::stod(terms[0]) / 300, 1 - std::stod(terms[0]) / 300});
    return result;
  });
  const Numbers found = chances(calls, {network});
  EXPECT_EQ(batches, (std::vector<std::size_t>{256, 44}));
  for (int i = 0; i < 600; ++i) EXPECT_NEAR(found[2 * i], i % 300 / 300.0, 1e-15);
}

TEST(Networks, AreCalibrated) {
  const NeuralCall fact{{}, "colour_net", {"img"}, {}};
  expect_close(chances({colour_call}, constant({0.2001, 0.2001, 0.6003})), {0.2, 0.2, 0.6});
  expect_close(chances({colour_call}, constant({1000, 1000 + std::log(3), -HUGE_VAL}, true)), {0.25, 0.75, 0});
  expect_close(chances({colour_call}, constant({0.1, 0.9, 0}, false, 2)), {0.25, 0.75, 0});
  expect_close(chances({fact}, constant({std::log(3)}, true)), {0.75, 0.25});
  expect_close(chances({fact}, constant({0.9}, false, 2)), {0.75, 0.25});
}

TEST(Networks, BadOutputsNameTheNetworkAndTheInput) {
  const std::pair<Binding, std::string> cases[] = {
      {constant({2, -3, 0.5}), "include 2, which is not a probability"},
      {constant({0.5, 0.4, 0.2}), "sum to 1.1"},
      {constant({0.5, NAN, 0.5}), "NaN"},
      {constant({0, HUGE_VAL, 0}, true), "infinite"},
      {constant({0.25, 0.25, 0.25, 0.25}), "4 outputs, but the program lists 3"},
      {constant({0.5, 0.5, 0}, false, -1), "must be positive"},
      {Binding{}, "not bound"},
      {table("input,red,green,blue\nother,1,0,0\n"), "no row"},
      {table("input,red,green,blu\nimg,1,0,0\n"), "no column for the outcome blue"},
      {table("input,red,green,blue,pink\nimg,1,0,0,0\n"), "4 outputs"},
      {table("input,red,green,blue\nimg,1,nan,0\n"), "column green"},
  };
  for (const auto& [binding, cause] : cases) {
    const std::string message = refusal(colour_call, binding);
    EXPECT_TRUE(message.starts_with("network colour_net on input img: ")) << message;
    EXPECT_NE(message.find(cause), std::string::npos) << message;
  }
}

TEST(Networks, TablesAreReadByNameOrElseByPosition) {
  for (const char* text : {"input,blue,Red,green\nimg,0.7,0.1,0.2\n", "input,p0,p1,p2\n'img',0.1,0.2,0.7\n",
                           ";Input;red;green;blue;note\r\n7;img;0,1;0,2;0,7;blurred\r\n"})
    expect_close(chances({colour_call}, table(text)), {0.1, 0.2, 0.7});
  const NeuralCall pair{{}, "colour_net", {"f(a,b)", "c"}, {}};
  expect_close(chances({pair}, table("input,p\n\"f(a, b), c\",0.25\n\"f(a,b),d\",0.5\n")), {0.25, 0.75});
  EXPECT_THROW(table("input,p\na,0.1\na,0.2\n"), Error);
}

TEST(Terms, SplitOutsideBracketsAndQuotes) {
  EXPECT_EQ(split_terms("f(a,b), [c,d],'e,)\\''"), (CallTerms{"f(a,b)", "[c,d]", "'e,)\\''"}));
  EXPECT_EQ(as_compound("nn(net,[x,g(y)])")->arguments, (CallTerms{"net", "[x,g(y)]"}));
  EXPECT_FALSE(as_compound("f(a)+g(b)"));
}

std::string npy_file(const std::string& header, std::string_view data) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header + std::string(data);
}

TEST(Npy, ReadsEitherOrderAndRefusesDamage) {
  using namespace std::string_view_literals;
  const std::string file =
      npy_file("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n", "\0\1\0\4\0\2\0\5\0\3\xff\xfa"sv);
  EXPECT_EQ(NpyArray(file, "a.npy").read({}).values, (Numbers{1, 2, 3, 4, 5, -6}));
  EXPECT_EQ(NpyArray(file, "a.npy").read(1).values, (Numbers{4, 5, -6}));
  EXPECT_THROW((void)NpyArray(file, "a.npy").read(2), Error);
  for (std::size_t size = 0; size < file.size(); ++size) EXPECT_THROW(NpyArray(file.substr(0, size), "a.npy"), Error);
  EXPECT_THROW(NpyArray(npy_file("{'descr': '|O', 'shape': (1,)}", "12345678"), "a.npy"), Error);
  EXPECT_THROW(NpyArray(npy_file("{'descr': '|u1', 'shape': (4294967296, 4294967296)}", "1"), "a.npy"), Error);
}

}  // namespace
}  // namespace propter::neural
