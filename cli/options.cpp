#include "options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>

namespace propter::cli {

Error usage_error(const std::string& message, std::string help) {
  return {Failure::usage, "UsageError", message, std::nullopt, std::move(help)};
}

void read_value(const std::string& text, std::string& target) { target = text; }

void read_value(const std::string& text, double& target) {
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, target);
  if (failure != std::errc() || stop != end || !std::isfinite(target))
    throw usage_error("expected a number, not '" + text + "'");
}

std::uint64_t read_count(const std::string& text, std::uint64_t largest) {
  std::uint64_t count = 0;
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, count);
  if (failure == std::errc::invalid_argument || stop != end)
    throw usage_error("expected a whole number, 0 or more, not '" + text + "'");
  if (failure != std::errc() || count > largest) throw usage_error(text + " is too large");
  return count;
}

struct Options::Parser {
  CLI::App app;
  std::string heading = "Options";
  CLI::Option* last = nullptr;

  CLI::Option* declared(CLI::Option* option) {
    return last = option->group(option->get_description().empty() ? "" : heading);
  }
};

namespace {

/// Leaves out CLI11's marks for repeated and required options.
class PlainFormatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }
};

}  // namespace

Options::Options(const std::string& command, std::string_view summary, std::string_view example)
    : parser_(std::make_unique<Parser>()) {
  CLI::App& app = parser_->app;
  app.name(command)->description(std::string(summary) + "\n")->footer("Example:\n  " + std::string(example));
  app.formatter(std::make_shared<PlainFormatter>())->get_formatter()->column_width(34);
  app.set_help_flag("-h,--help", "Print this help");
}

Options::~Options() = default;

void Options::flag(const char* names, bool& target, const char* help) {
  parser_->declared(parser_->app.add_flag_callback(names, [&target] { target = true; }, help));
}

void Options::each(const char* names, const char* placeholder, std::function<void(const std::string&)> read,
                   const char* help) {
  const auto read_all = [names, read = std::move(read)](const CLI::results_t& values) {
    try {
      std::ranges::for_each(values, read);
    } catch (const Error& error) {
      throw usage_error(CLI::detail::split(names, ',').back() + ": " + error.what(), error.help);
    }
    return true;
  };
  parser_->declared(parser_->app.add_option(names, CLI::callback_t(read_all), help))
      ->type_name(placeholder)
      ->take_all();
}

void Options::pick(const char* names, std::vector<std::string> words, std::function<void(std::size_t)> take,
                   const char* help) {
  const std::string placeholder = CLI::detail::join(words, "|");
  const auto read = [words = std::move(words), take = std::move(take)](const std::string& text) {
    const auto word = std::ranges::find(words, text);
    if (word == words.end())
      throw usage_error("expected one of " + CLI::detail::join(words, ", ") + ", not '" + text + "'");
    take(static_cast<std::size_t>(word - words.begin()));
  };
  each(names, placeholder.c_str(), read, help);
}

void Options::list(const char* names, const char* placeholder, std::vector<std::string>& target, const char* help) {
  const auto read = [&target](const std::string& text) {
    for (std::string& item : CLI::detail::split(text, ','))
      if (!CLI::detail::trim(item).empty()) target.push_back(item);
  };
  each(names, placeholder, read, help);
}

void Options::ignore_flags(const char* names) { parser_->declared(parser_->app.add_flag(names)); }

void Options::ignore_values(const char* names) {
  each(names, "", [](const std::string&) {}, "");
}

void Options::positional(const char* placeholder, std::vector<std::string>& target, const char* help) {
  const auto read = [&target](const CLI::results_t& values) {
    target = values;
    return true;
  };
  parser_->last = parser_->app.add_option(placeholder, CLI::callback_t(read), help);
  parser_->last->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
}

void Options::required() { parser_->last->required(); }

void Options::heading(const char* title) { parser_->heading = title; }

void Options::parse(std::vector<std::string> arguments) {
  CLI::App& app = parser_->app;
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    throw HelpRequest{app.help()};
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what(), "`" + app.get_name() + " --help` lists the options");
  }
}

}  // namespace propter::cli
