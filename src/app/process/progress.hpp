#pragma once

#include <chrono>
#include <set>
#include <string>
#include <string_view>

namespace flatland::app {

/// Shows on stderr how far the work is: a bar on a terminal, and sparse plain lines in a log.
class Progress {
 public:
  explicit Progress(bool shown);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void begin(std::string name);
  void advance(double share);
  /// Takes the bar away, before other text is printed.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  void draw_bar(std::string_view after_name);

  bool shown_;
  bool on_terminal_;
  bool bar_drawn_ = false;
  std::string name_;
  std::set<std::string> logged_;
  Clock::time_point began_;
  Clock::time_point last_shown_;
};

}  // namespace flatland::app
