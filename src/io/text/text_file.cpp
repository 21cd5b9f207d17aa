#include "io/text/text_file.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace flatland::io {
namespace {

/// What a rank finds in its stretch of bytes, before it knows whether that begins within quotes.
struct Stretch {
  static constexpr Index kNone = -1;

  Index quotes = 0;
  Index lines = 0;
  /// The first line's start after an even and after an odd number of quotes, with lines counted from 0.
  std::array<TextPosition, 2> first_start{{{kNone, 0}, {kNone, 0}}};
};

Stretch survey(ByteStream& stream, Range bytes, TextSyntax syntax) {
  constexpr Index kSurveyStep = Index{1} << 18;
  Stretch stretch;
  Buffer<char> buffer(kSurveyStep);
  stream.seek(bytes.begin);
  for (Index first = bytes.begin; first < bytes.end; first += kSurveyStep) {
    const std::string_view text(buffer.data(),
                                stream.read_some(buffer.data(), std::min(kSurveyStep, bytes.end - first)));
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t end = std::min(text.find(syntax.terminator, at), text.size());
      if (syntax.quoting) stretch.quotes += count_character(text.substr(at, end - at), '"');
      if (end == text.size()) break;
      at = end + 1;
      ++stretch.lines;
      TextPosition& start = stretch.first_start.at(stretch.quotes % 2);
      if (start.offset == Stretch::kNone) start = {first + static_cast<Index>(at), stretch.lines};
    }
  }
  return stretch;
}

/// Collective. Where each rank's records begin, and then the end of the file.
std::vector<TextPosition> share_records(const Comm& comm, const std::string& file, TextSyntax syntax,
                                        TextPosition from, Index size) {
  std::vector<TextPosition> starts(comm.size() + 1, {size, 0});
  Stretch own;
  comm.together([&] {
    if (comm.size() == 1) return;
    ByteStream stream(file);
    const Range bytes = Partition::even(size - from.offset, comm.size())[comm.rank()];
    own = survey(stream, {from.offset + bytes.begin, from.offset + bytes.end}, syntax);
  });
  const Buffer<Stretch> stretches = comm.concatenate<Stretch>({&own, 1});
  Index quotes = 0;
  Index line = from.line;
  for (int rank = 0; rank < comm.size(); ++rank) {
    const TextPosition start = stretches[rank].first_start.at(quotes % 2);
    starts[rank] = {start.offset, line + start.line};
    quotes += stretches[rank].quotes;
    line += stretches[rank].lines;
  }
  starts[0] = from;
  for (int rank = comm.size() - 1; rank > 0; --rank) {
    if (starts[rank].offset == Stretch::kNone) starts[rank] = starts[rank + 1];
  }
  return starts;
}

}  // namespace

TextFile::TextFile(const Comm& comm, const std::filesystem::path& file, bool quoting)
    : comm_(comm), name_(file.string()), syntax_{'\n', quoting} {
  comm.together([&] { read_head(); });
}

TextPosition TextFile::find_start(ByteStream& stream) {
  constexpr Index kFirstBytes = Index{1} << 16;
  const std::string first = stream.read_some(kFirstBytes);
  if (first.starts_with("\xff\xfe") || first.starts_with("\xfe\xff")) {
    fail("{} is UTF-16 text: save it as UTF-8", name_);
  }
  if (first.starts_with("PK\x03\x04")) {
    fail("{} is a zip archive, as .xlsx, .ods and .npz files are: save the data as CSV or .npy", name_);
  }
  if (first.contains('\0')) fail("{} is neither text nor a format that flatland knows", name_);
  if (!first.contains('\n') && first.find('\r') < first.size() - 1) syntax_.terminator = '\r';
  const std::string_view byte_order_mark = "\xef\xbb\xbf";
  return {first.starts_with(byte_order_mark) ? std::ssize(byte_order_mark) : 0, 1};
}

void TextFile::read_head() {
  const auto is_enough = [&] {
    constexpr std::array<std::pair<Index, Index>, 3> kRecordsAndBytes{
        {{2000, 0}, {64, 1 << 18}, {3, 1 << 23}}};
    return std::ranges::any_of(kRecordsAndBytes, [&](const auto& least) {
      return std::ssize(head_) >= least.first && head_.back().start.offset >= least.second;
    });
  };
  ByteStream stream(name_);
  compressed_ = stream.is_compressed();
  file_size_ = stream.file_size();
  const TextPosition start = find_start(stream);
  BlockCutter cutter(stream, syntax_, start);
  while (std::optional<TextBlock> block = cutter.next()) {
    const std::size_t before = head_.size();
    RecordCursor records(head_blocks_.emplace_back(std::move(*block)), syntax_, name_);
    while (const std::optional<TextRecord> record = records.next()) {
      if (is_enough()) return;
      head_.push_back(*record);
    }
    if (head_.size() == before) head_blocks_.pop_back();
  }
  head_is_all_ = true;
  if (head_.empty()) fail("{} is empty", name_);
}

void TextFile::for_each_block(TextPosition from, const BlockWork& work) const {
  if (!compressed_) {
    const std::vector<TextPosition> starts = share_records(comm_, name_, syntax_, from, file_size_);
    comm_.together([&] {
      ByteStream stream(name_);
      BlockCutter cutter(stream, syntax_, starts[comm_.rank()], starts[comm_.rank() + 1].offset);
      work_in_threads([&] { return cutter.next(); }, work);
    });
    return;
  }
  // Gzip cannot be entered in the middle. A rank passes over the blocks that begin before its part of the
  // file.
  comm_.together([&] {
    const Range own = Partition::even(file_size_ + 1, comm_.size())[comm_.rank()];
    ByteStream stream(name_);
    BlockCutter cutter(stream, syntax_, from);
    const auto next_own = [&]() -> std::optional<TextBlock> {
      while (stream.file_position() < own.begin) {
        if (!cutter.next()) return std::nullopt;
      }
      return stream.file_position() < own.end ? cutter.next() : std::nullopt;
    };
    work_in_threads(next_own, work);
  });
}

void TextFile::work_in_threads(const std::function<std::optional<TextBlock>()>& next,
                               const BlockWork& work) const {
  std::mutex lock;
  Index taken = 0;
  std::map<Index, std::exception_ptr> failures;
  for_blocks(thread_count(), 1, [&](Range /*thread*/) {
    std::unique_lock guard(lock);
    while (failures.empty()) {
      const Index turn = taken++;
      try {
        const std::optional<TextBlock> block = next();
        if (!block) return;
        guard.unlock();
        RecordCursor records(*block, syntax_, name_);
        work(block->start.offset, records);
        guard.lock();
      } catch (...) {
        if (!guard.owns_lock()) guard.lock();
        failures[turn] = std::current_exception();
      }
    }
  });
  if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
}

}  // namespace flatland::io
