#pragma once

#include <string_view>

#include "flatland/buffer.hpp"

namespace flatland {

/// What one rank has spent on communication.
struct Traffic {
  Index bytes_sent = 0;
  Index messages = 0;
  double cpu_seconds = 0;
  /// The part of bytes_sent that was t-SNE's grid.
  Index cell_bytes_sent = 0;
};

/// Hears how a call is going. The library prints nothing; it calls these on every rank, from the calling
/// thread.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Phases do not nest.
  virtual void phase_began(std::string_view /*phase*/) {}
  virtual void phase_ended(std::string_view /*phase*/, const Traffic& /*traffic*/) {}
  virtual void progress(Index /*done*/, Index /*total*/) {}

  /// Something that the user should know, such as a parameter that was lowered. Every rank hears the same.
  virtual void note(std::string_view /*text*/) {}

  /// Asked between epochs. When it holds on any rank, the call throws Stopped on all of them.
  virtual bool wants_stop() { return false; }
};

}  // namespace flatland
