#pragma once

#include <mpi.h>

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/partition.hpp"
#include "flatland/observer.hpp"

namespace flatland {

enum class Reduction { kSum, kMin, kMax };

/// Values by the rank that they go to or come from. Unlike large Buffers, they reuse their pages from one
/// epoch to the next.
template <class T>
using Letters = std::map<int, std::vector<T>>;

/// Typed collectives of any length on a private duplicate of a communicator. Copies share it.
class Comm {
 public:
  static constexpr Index kLargestMessage = Index{1} << 30;

  /// Collective. Messages above `largest_message` bytes go in pieces.
  explicit Comm(MPI_Comm comm, Index largest_message = kLargestMessage);

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  MPI_Comm handle() const;
  /// This rank's totals since construction.
  Traffic traffic() const;
  /// Marks what was sent since an earlier total as t-SNE's cells.
  void count_as_cells(const Traffic& since) const;

  void barrier() const;

  /// In place, for 32- and 64-bit integers, float and double. Add only integers or FixedPoint values: other
  /// sums depend on the rank count.
  template <class T>
  void reduce(std::span<T> values, Reduction reduction) const;

  template <class T>
  T sum(T value) const {
    return reduced(value, Reduction::kSum);
  }
  template <class T>
  T min(T value) const {
    return reduced(value, Reduction::kMin);
  }
  template <class T>
  T max(T value) const {
    return reduced(value, Reduction::kMax);
  }
  bool any(bool holds) const { return max(holds ? 1 : 0) == 1; }

  /// Gives everyone the values of an array that is zero except where one rank has written. They travel as
  /// integers, since adding a float zero would turn -0 into +0.
  template <class T>
  void merge_disjoint(std::span<T> values) const {
    static_assert(sizeof(T) % sizeof(Row) == 0);
    reduce(std::span(reinterpret_cast<Row*>(values.data()), values.size_bytes() / sizeof(Row)),
           Reduction::kSum);
  }

  /// Replaces each count with its sum over the lower ranks.
  void sum_below(std::span<Index> counts) const;

  /// Each rank's count.
  std::vector<Index> all_gather(Index count) const;
  /// The partition in which this rank holds `rows` rows.
  Partition partition(Index rows) const { return Partition::of_sizes(all_gather(rows)); }

  /// All ranks' values, in rank order, on every rank.
  template <class T>
  Buffer<T> concatenate(std::span<const T> values) const {
    const Partition received = partition(std::ssize(values));
    Buffer<T> all(received.rows());
    exchange(values.data(), std::vector<Range>(size_, {0, std::ssize(values)}), all.data(), ranges(received),
             sizeof(T));
    return all;
  }

  /// For a string or a vector of plain values, which takes the root's length.
  template <class Container>
  void broadcast(Container& values, int root = 0) const {
    values.resize(max(rank_ == root ? Index{std::ssize(values)} : 0));
    broadcast_bytes(std::as_writable_bytes(std::span(values)), root);
  }

  /// Given how many items go to each rank, returns how many come from each.
  Partition transpose(const Partition& sent) const;

  /// Sends part r of `values` to rank r, and receives part r of `into` from it. An item is `width` values.
  template <class T>
  void all_to_all(const T* values, const Partition& sent, T* into, const Partition& received,
                  Index width = 1) const {
    exchange(values, ranges(sent), into, ranges(received), width * sizeof(T));
  }

  /// Sends list r to rank r. Returns what came, in rank order.
  template <class T>
  Buffer<T> all_to_all(const std::vector<std::vector<T>>& lists) const {
    std::vector<Index> sizes;
    Buffer<T> values;
    for (const auto& list : lists) {
      sizes.push_back(std::ssize(list));
      values.insert(values.end(), list.begin(), list.end());
    }
    const Partition sent = Partition::of_sizes(sizes);
    const Partition received = transpose(sent);
    Buffer<T> arrived(received.rows());
    all_to_all(values.data(), sent, arrived.data(), received);
    return arrived;
  }

  /// Delivers letters to ranks that need not expect them, at a cost that does not grow with the ranks that
  /// get none. Returns those that came.
  template <class T>
  Letters<T> post(Letters<T> letters) const {
    Letters<T> arrived;
    arrived.insert(letters.extract(rank_));
    std::map<int, std::span<const std::byte>> outgoing;
    for (const auto& [rank, letter] : letters) outgoing[rank] = std::as_bytes(std::span(letter));
    post_bytes(outgoing, sizeof(T), [&](int sender, Index count) {
      std::vector<T>& letter = arrived[sender];
      letter.resize(letter.size() + count);
      return letter.data() + letter.size() - count;
    });
    return arrived;
  }

  /// Sends values `distance` ranks up the ring, and returns those from as far down it.
  template <class T>
  Buffer<T> shift(std::span<const T> values, int distance = 1) const {
    const Index sent = std::ssize(values);
    Index received = 0;
    shift_bytes(&sent, sizeof sent, &received, sizeof received, distance);
    Buffer<T> arrived(received);
    shift_bytes(values.data(), sent * sizeof(T), arrived.data(), received * sizeof(T), distance);
    return arrived;
  }

  /// Calls `step` until it returns false on this rank or on another. It must hold no collective.
  void repeat_until_one_ends(const std::function<bool()>& step) const;

  /// Runs work that may fail on some ranks only, and holds no collective. If it does fail, every rank throws
  /// the error of the lowest such rank.
  void together(const std::function<void()>& work) const;

  /// For a rank that has met an error: whether all the others call this too within the time. If not, they are
  /// waiting in some collective, and only an abort ends the job.
  bool all_fail_within(double seconds) const;

  /// The ranks that share this one's memory. Their time in MPI counts as this communicator's, but not their
  /// bytes, which cross no network.
  Comm node() const;

  /// The cores that this rank may use, less those of other ranks that share them. It can be 0.
  int free_cores() const;

 private:
  struct State;

  template <class T>
  T reduced(T value, Reduction reduction) const {
    reduce(std::span(&value, 1), reduction);
    return value;
  }

  static std::vector<Range> ranges(const Partition& partition);
  void broadcast_bytes(std::span<std::byte> bytes, int root) const;
  void exchange(const void* values, std::span<const Range> sent, void* into, std::span<const Range> received,
                Index item_bytes) const;
  /// room(sender, items) tells where the next piece of a letter goes.
  void post_bytes(const std::map<int, std::span<const std::byte>>& letters, Index item_bytes,
                  const std::function<void*(int, Index)>& room) const;
  void shift_bytes(const void* values, Index sent, void* into, Index received, int distance) const;

  std::shared_ptr<State> state_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace flatland
