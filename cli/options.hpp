// A command's options. The parser behind them is slow to compile, so only options.cpp sees it.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "propter/error.hpp"

namespace propter::cli {

/// An error in the command line: exit status 2.
[[nodiscard]] Error usage_error(const std::string& message, std::string help = {});

/// Thrown by `Options::parse` for `--help`.
struct HelpRequest {
  std::string text;
};

/// These throw a usage error. An option's own name is added to the message.
void read_value(const std::string& text, std::string& target);
void read_value(const std::string& text, double& target);
[[nodiscard]] std::uint64_t read_count(const std::string& text, std::uint64_t largest);
template <std::unsigned_integral Count>
void read_value(const std::string& text, Count& target) {
  target = static_cast<Count>(read_count(text, std::numeric_limits<Count>::max()));
}
/// `NAME=VALUE`
template <class T>
void read_value(const std::string& text, std::pair<std::string, T>& target) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos) throw usage_error("expected NAME=VALUE, not '" + text + "'");
  target.first = text.substr(0, sign);
  read_value(text.substr(sign + 1), target.second);
}
template <class T>
void read_value(const std::string& text, std::optional<T>& target) {
  read_value(text, target.emplace());
}
/// Each use of the option adds an item.
template <class T>
void read_value(const std::string& text, std::vector<T>& target) {
  read_value(text, target.emplace_back());
}

/// `names` is as in "-q,--query". A target keeps its value unless the option is given. An empty `help` hides it.
class Options {
 public:
  Options(const std::string& command, std::string_view summary, std::string_view example);
  ~Options();

  void flag(const char* names, bool& target, const char* help);
  /// A string, a double, an unsigned integer or a pair of a name and one of these; or an optional or a vector of them.
  template <class T>
  void value(const char* names, const char* placeholder, T& target, const char* help) {
    each(names, placeholder, [&target](const std::string& text) { read_value(text, target); }, help);
  }
  /// One of a few words: `{{"auto", Method::automatic}, {"twin", Method::twin}}`.
  template <class T>
  void one_of(const char* names, T& target, const std::vector<std::pair<std::string, std::type_identity_t<T>>>& words,
              const char* help) {
    std::vector<std::string> spellings;
    spellings.reserve(words.size());
    for (const auto& word : words) spellings.push_back(word.first);
    pick(names, std::move(spellings), [&target, words](std::size_t index) { target = words[index].second; }, help);
  }
  /// `a,b,c`, also given in several parts.
  void list(const char* names, const char* placeholder, std::vector<std::string>& target, const char* help);
  /// Calls `read` with the value of each use.
  void each(const char* names, const char* placeholder, std::function<void(const std::string&)> read, const char* help);
  /// Accepts options that another system has, and that change nothing here.
  void ignore_flags(const char* names);
  void ignore_values(const char* names);
  /// The arguments that are no options.
  void positional(const char* placeholder, std::vector<std::string>& target, const char* help);
  /// Makes the last declared option or positional argument obligatory.
  void required();
  /// The heading in `--help` of the options declared from now on.
  void heading(const char* title);

  void parse(std::vector<std::string> arguments);

 private:
  void pick(const char* names, std::vector<std::string> words, std::function<void(std::size_t)> take, const char* help);

  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace propter::cli
