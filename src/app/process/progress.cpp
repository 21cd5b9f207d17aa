#include "app/process/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace flatland::app {
namespace {

constexpr std::chrono::milliseconds kBarInterval{100};
constexpr std::chrono::milliseconds kLogInterval{10'000};
constexpr int kBarWidth = 30;
constexpr std::string_view kEraseLine = "\r\033[K";

}  // namespace

Progress::Progress(bool shown) : shown_(shown), on_terminal_(isatty(STDERR_FILENO) == 1) {}

void Progress::begin(std::string name) {
  if (!shown_) return;
  name_ = std::move(name);
  began_ = last_shown_ = Clock::now();
  if (on_terminal_) {
    draw_bar("...");
  } else if (logged_.insert(name_).second) {
    fmt::print(stderr, "{} ...\n", name_);
  }
}

void Progress::advance(double share) {
  const Clock::time_point now = Clock::now();
  if (!shown_ || now - last_shown_ < (on_terminal_ ? kBarInterval : kLogInterval)) return;
  last_shown_ = now;
  share = std::clamp(share, 0.0, 1.0);
  const std::chrono::duration<double> spent = now - began_;
  const std::string figures = fmt::format("{:3.0f}% after {:.0f} s", 100 * share, spent.count());
  if (on_terminal_) {
    const std::string filled(static_cast<std::size_t>(share * kBarWidth), '#');
    draw_bar(fmt::format("[{:.<{}}] {}", filled, kBarWidth, figures));
  } else {
    fmt::print(stderr, "{} {}\n", name_, figures);
  }
}

void Progress::erase() {
  if (bar_drawn_) std::fwrite(kEraseLine.data(), 1, kEraseLine.size(), stderr);
  bar_drawn_ = false;
}

void Progress::draw_bar(std::string_view after_name) {
  fmt::print(stderr, "{}{} {}", kEraseLine, name_, after_name);
  bar_drawn_ = true;
}

}  // namespace flatland::app
