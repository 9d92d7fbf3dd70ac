// A question compiled once, and then answered for any probabilities, evidence and forced values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "propter/prob.hpp"

namespace propter {

/// Files of this version, and of every earlier one, can be read.
inline constexpr std::uint32_t model_format_version = 1;

struct CompileOptions {
  /// Atoms, or patterns with a blank, that each row may observe or force in its own way.
  std::vector<std::string> observable;
  std::vector<std::string> forcible;
  bool learning = false;  ///< allow `t(_)`, and fill `Model::learnt`
};

/// A variable that each row may give a value.
struct Setting {
  enum class Role : std::uint8_t {
    observable,
    forcible,
    swept,  ///< an intervention `VARIABLE=*`, which must have a value
  };
  Role role = Role::observable;
  std::string name;
  std::vector<std::string> values;
};

/// Consecutive columns that are one output of a network.
struct NetworkColumns {
  std::string network;
  CallTerms inputs;
  std::size_t first = 0;
  std::size_t count = 0;
  bool is_fact = false;
};

/// A clause with `t(...)` heads, whose ground instances share their probabilities.
struct LearntColumns {
  struct Head {
    std::string atom;
    bool learnt = true;
    double start = 0;
    bool has_start = true;  ///< false for `t(_)`
  };
  std::string clause;  ///< tells it from every other learnt clause of the program
  std::vector<Head> heads;
  std::vector<std::size_t> firsts;  ///< the column of each instance's first head
};

/// Row-major input for a model. Whatever it leaves out keeps the model's own value.
struct Rows {
  std::size_t count = 1;
  std::span<const double> probabilities;
  /// The choice that each column of `probabilities` is for. By default it has all, in order.
  std::optional<std::span<const std::uint32_t>> columns;
  /// Empty, or [count, settings]: the index of a value, or -1 for none.
  std::span<const std::int32_t> settings;
  /// Answers, and what is differentiated, are logarithms. These stay right where probabilities underflow.
  bool logarithms = false;
  /// Probabilities up to 1e-5 outside [0, 1] are used as they are, so that finite differences work at the edges.
  bool lenient = false;
};

/// Immutable, so copies are cheap and threads may share one. A row whose evidence is impossible gets NaN.
class Model {
 public:
  /// Networks that `question` binds are run now, and their outputs become the model's own probabilities.
  [[nodiscard]] static Model compile(const Program& program, const Question& question = {},
                                     const CompileOptions& options = {}, const Limits& limits = {});
  [[nodiscard]] static Model load(const std::string& path);
  [[nodiscard]] static Model from_bytes(std::string_view bytes, const std::string& name = "<bytes>");
  /// Whether the file starts as a model does.
  [[nodiscard]] static bool is_model_file(const std::string& path);
  /// Leaves either the whole new file or whatever was there before.
  void save(const std::string& path) const;
  [[nodiscard]] std::string to_bytes() const;

  /// The heads whose probabilities a row gives, in column order.
  [[nodiscard]] const std::vector<std::string>& choices() const;
  /// In the order in which they were asked.
  [[nodiscard]] const std::vector<std::string>& queries() const;
  /// The observable variables and the forcible ones, each in the order of `CompileOptions`, and then the swept.
  [[nodiscard]] const std::vector<Setting>& settings() const;
  [[nodiscard]] std::vector<NetworkColumns> networks() const;
  /// Not kept in the file.
  [[nodiscard]] const std::vector<LearntColumns>& learnt() const;
  /// The model's own probability for each choice; NaN where a network has yet to give it.
  [[nodiscard]] std::vector<double> probabilities() const;

  /// The indices that names stand for, however they are spaced.
  [[nodiscard]] std::vector<std::optional<std::uint32_t>> find_choices(std::span<const std::string> names) const;
  [[nodiscard]] std::size_t require_setting(std::string_view name, bool observed) const;
  [[nodiscard]] std::size_t require_value(std::size_t setting, std::string_view value) const;

  /// The same circuit with other values of its own: the outputs of the networks that `question` binds, and its
  /// evidence and interventions, which must be on settings.
  [[nodiscard]] Model given(const Question& question, const Limits& limits = {}) const;

  /// Fills `answers` [rows, queries] and, unless it is empty, `log_evidence` [rows].
  void evaluate(const Rows& rows, std::span<double> answers, std::span<double> log_evidence = {},
                const Limits& limits = {}) const;
  /// Fills `derivatives` [rows, queries, columns].
  void gradients(const Rows& rows, std::span<double> derivatives, const Limits& limits = {}) const;
  /// The vector-Jacobian product: from `upstream` [rows, queries] to `derivatives` [rows, columns].
  void backward(const Rows& rows, std::span<const double> upstream, std::span<double> derivatives,
                const Limits& limits = {}) const;

  struct Data;
  explicit Model(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  [[nodiscard]] const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

/// As for a program, but without grounding or compiling.
[[nodiscard]] std::vector<Answer> prob(const Model& model, const Question& question = {}, const Limits& limits = {});

/// Where an input term stands for a folder, answers once for each file in it; several folders go in step.
/// Otherwise answers once, with an empty file name.
void prob_each_input(const Model& model, const Question& question,
                     const std::function<void(const std::string& file, const std::vector<Answer>&)>& take,
                     const Limits& limits = {});

}  // namespace propter
