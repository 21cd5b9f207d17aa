#include "comm/comm.hpp"

#include <sched.h>

#include <algorithm>
#include <boost/mpi/collectives/all_gather.hpp>
#include <boost/mpi/collectives/all_to_all.hpp>
#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/mpi/communicator.hpp>
#include <chrono>
#include <ctime>
#include <optional>
#include <thread>

#include "flatland/error.hpp"

namespace flatland {
namespace mpi = boost::mpi;

namespace {

struct Meter {
  Traffic sent;
  /// A node's communicator adds to its parent's.
  std::shared_ptr<double> cpu_seconds = std::make_shared<double>(0);
};

}  // namespace

struct Comm::State {
  mpi::communicator comm;
  // Apart from `comm`, where the other ranks may be inside any collective.
  mpi::communicator failures;
  Index largest_message;
  Meter traffic;
  Index posts = 0;
  std::optional<Comm> node = std::nullopt;
};

namespace {

/// Charges the CPU time of its life to communication.
class TrafficTimer {
 public:
  explicit TrafficTimer(Meter& traffic) : traffic_(traffic) { *traffic_.cpu_seconds -= now(); }
  TrafficTimer(const TrafficTimer&) = delete;
  TrafficTimer& operator=(const TrafficTimer&) = delete;
  ~TrafficTimer() { *traffic_.cpu_seconds += now(); }

  void sent(Index bytes) {
    traffic_.sent.bytes_sent += bytes;
    ++traffic_.sent.messages;
  }

 private:
  static double now() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  Meter& traffic_;
};

/// MPI counts in int.
template <class Visitor>
void for_messages(Range whole, Index largest, Visitor visitor) {
  for_pieces(whole, largest, [&](Range piece) { visitor(piece.begin, static_cast<int>(piece.size())); });
}

/// Letters take two tags in turn.
enum Tag { kExchangeTag, kEndTag, kFirstLetterTag };

enum Failure { kNone, kError, kUsageError, kStopped };

}  // namespace

Comm::Comm(MPI_Comm comm, Index largest_message)
    : state_(new State{{comm, mpi::comm_duplicate}, {comm, mpi::comm_duplicate}, largest_message, {}}),
      rank_(state_->comm.rank()),
      size_(state_->comm.size()) {}

MPI_Comm Comm::handle() const {
  return state_->comm;
}

Traffic Comm::traffic() const {
  Traffic totals = state_->traffic.sent;
  totals.cpu_seconds = *state_->traffic.cpu_seconds;
  return totals;
}

void Comm::count_as_cells(const Traffic& since) const {
  state_->traffic.sent.cell_bytes_sent += state_->traffic.sent.bytes_sent - since.bytes_sent;
}

void Comm::barrier() const {
  const TrafficTimer timer(state_->traffic);
  state_->comm.barrier();
}

template <class T>
void Comm::reduce(std::span<T> values, Reduction reduction) const {
  if (size_ == 1) return;
  MPI_Op operation = MPI_SUM;
  if (reduction != Reduction::kSum) operation = reduction == Reduction::kMin ? MPI_MIN : MPI_MAX;
  TrafficTimer timer(state_->traffic);
  const Index largest = divide_up(state_->largest_message, sizeof(T));
  for_messages({0, std::ssize(values)}, largest, [&](Index first, int count) {
    // Boost.MPI's in-place form binds a reference to MPI_IN_PLACE, which is undefined behaviour.
    MPI_Allreduce(MPI_IN_PLACE, &values[first], count, mpi::get_mpi_datatype<T>(), operation, state_->comm);
    timer.sent(count * Index{sizeof(T)});
  });
}

template void Comm::reduce(std::span<std::int32_t>, Reduction) const;
template void Comm::reduce(std::span<std::uint32_t>, Reduction) const;
template void Comm::reduce(std::span<std::int64_t>, Reduction) const;
template void Comm::reduce(std::span<std::uint64_t>, Reduction) const;
template void Comm::reduce(std::span<float>, Reduction) const;
template void Comm::reduce(std::span<double>, Reduction) const;

void Comm::sum_below(std::span<Index> counts) const {
  TrafficTimer timer(state_->traffic);
  for_messages({0, std::ssize(counts)}, divide_up(state_->largest_message, sizeof(Index)),
               [&](Index first, int count) {
                 MPI_Exscan(MPI_IN_PLACE, &counts[first], count, MPI_INT64_T, MPI_SUM, state_->comm);
                 if (size_ > 1) timer.sent(count * Index{sizeof(Index)});
               });
  if (is_root()) std::ranges::fill(counts, 0);
}

std::vector<Index> Comm::all_gather(Index count) const {
  TrafficTimer timer(state_->traffic);
  std::vector<Index> counts;
  mpi::all_gather(state_->comm, count, counts);
  if (size_ > 1) timer.sent(sizeof count);
  return counts;
}

Partition Comm::transpose(const Partition& sent) const {
  TrafficTimer timer(state_->traffic);
  std::vector<Index> sizes;
  for (const Range part : ranges(sent)) sizes.push_back(part.size());
  std::vector<Index> received;
  mpi::all_to_all(state_->comm, sizes, received);
  if (size_ > 1) timer.sent(size_ * Index{sizeof(Index)});
  return Partition::of_sizes(received);
}

std::vector<Range> Comm::ranges(const Partition& partition) {
  std::vector<Range> parts(partition.parts());
  for (Index part = 0; part < partition.parts(); ++part) parts[part] = partition[part];
  return parts;
}

void Comm::broadcast_bytes(std::span<std::byte> bytes, int root) const {
  if (size_ == 1) return;
  TrafficTimer timer(state_->traffic);
  for_messages({0, std::ssize(bytes)}, state_->largest_message, [&](Index first, int count) {
    mpi::broadcast(state_->comm, reinterpret_cast<char*>(&bytes[first]), count, root);
    if (rank_ == root) timer.sent(count);
  });
}

void Comm::exchange(const void* values, std::span<const Range> sent, void* into,
                    std::span<const Range> received, Index item_bytes) const {
  const auto* source = static_cast<const char*>(values);
  auto* target = static_cast<char*>(into);
  const auto in_bytes = [&](Range items) { return Range{items.begin * item_bytes, items.end * item_bytes}; };
  const Range kept = in_bytes(sent[rank_]);
  std::copy_n(source + kept.begin, kept.size(), target + in_bytes(received[rank_]).begin);

  TrafficTimer timer(state_->traffic);
  std::vector<mpi::request> requests;
  for (int step = 1; step < size_; ++step) {
    const int peer = (rank_ + step) % size_;
    for_messages(in_bytes(received[peer]), state_->largest_message, [&](Index first, int count) {
      requests.push_back(state_->comm.irecv(peer, kExchangeTag, target + first, count));
    });
    for_messages(in_bytes(sent[peer]), state_->largest_message, [&](Index first, int count) {
      requests.push_back(state_->comm.isend(peer, kExchangeTag, source + first, count));
      timer.sent(count);
    });
  }
  for (mpi::request& request : requests) request.wait();
}

// Hoefler, Siebert and Lumsdaine's non-blocking consensus: a rank enters a barrier once its own letters have
// been taken, and takes letters until all ranks have entered.
void Comm::post_bytes(const std::map<int, std::span<const std::byte>>& letters, Index item_bytes,
                      const std::function<void*(int, Index)>& room) const {
  if (size_ == 1) return;
  TrafficTimer timer(state_->traffic);
  // A quick rank may already be sending the letters of the next call.
  const int tag = kFirstLetterTag + static_cast<int>(state_->posts++ % 2);
  std::vector<MPI_Request> sends;
  for (const auto& letter : letters) {
    const Range bytes{0, std::ssize(letter.second)};
    for_messages(bytes, round_up(state_->largest_message, item_bytes), [&](Index first, int count) {
      MPI_Issend(&letter.second[first], count, MPI_BYTE, letter.first, tag, handle(), &sends.emplace_back());
      timer.sent(count);
    });
  }
  MPI_Request barrier = MPI_REQUEST_NULL;
  int all_taken = 0;
  for (int finished = 0; finished == 0;) {
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, handle(), &waiting, &status);
    if (waiting != 0) {
      int count = 0;
      MPI_Get_count(&status, MPI_BYTE, &count);
      MPI_Recv(room(status.MPI_SOURCE, count / item_bytes), count, MPI_BYTE, status.MPI_SOURCE, tag, handle(),
               MPI_STATUS_IGNORE);
    } else if (all_taken != 0) {
      MPI_Test(&barrier, &finished, MPI_STATUS_IGNORE);
    } else {
      MPI_Testall(static_cast<int>(sends.size()), sends.data(), &all_taken, MPI_STATUSES_IGNORE);
      if (all_taken != 0) MPI_Ibarrier(handle(), &barrier);
    }
  }
  timer.sent(0);
}

void Comm::shift_bytes(const void* values, Index sent, void* into, Index received, int distance) const {
  std::vector<Range> sent_to(size_);
  std::vector<Range> received_from(size_);
  sent_to[(rank_ + size_ + distance % size_) % size_] = {0, sent};
  received_from[(rank_ + size_ - distance % size_) % size_] = {0, received};
  exchange(values, sent_to, into, received_from, 1);
}

void Comm::repeat_until_one_ends(const std::function<bool()>& step) const {
  const mpi::communicator& comm = state_->comm;
  const auto probe = [&] { return comm.iprobe(mpi::any_source, kEndTag).has_value(); };
  // Open MPI fetches new messages only after it has looked, so one probe would hear a whole step late.
  const auto has_heard = [&] {
    probe();
    return probe();
  };
  for (bool has_more = true; has_more && !has_heard();) has_more = step();
  // Only those who end unprompted tell the others. They are few, so the messages are too.
  const int tells = has_heard() ? 0 : 1;
  std::vector<mpi::request> requests;
  for (int peer = 0; tells == 1 && peer < size_; ++peer) {
    if (peer != rank_) requests.push_back(comm.isend(peer, kEndTag));
  }
  const int unread = sum(tells) - tells;
  const TrafficTimer timer(state_->traffic);
  for (int count = 0; count < unread; ++count) comm.recv(mpi::any_source, kEndTag);
  for (mpi::request& request : requests) request.wait();
  // Or a quick rank's next end could be taken for this one.
  comm.barrier();
}

void Comm::together(const std::function<void()>& work) const {
  int failure = kNone;
  std::string message;
  const auto record = [&](Failure kind, const char* text) {
    failure = kind;
    message = text;
  };
  try {
    work();
  } catch (const UsageError& error) {
    record(kUsageError, error.what());
  } catch (const Stopped& error) {
    record(kStopped, error.what());
  } catch (const std::bad_alloc&) {
    record(kError, "out of memory");
  } catch (const std::exception& error) {
    record(kError, error.what());
  }
  const int first = min(failure == kNone ? size_ : rank_);
  if (first == size_) return;
  broadcast(message, first);
  failure = max(rank_ == first ? failure : 0);
  if (failure == kUsageError) throw UsageError(message);
  if (failure == kStopped) throw Stopped(message);
  throw Error(message);
}

bool Comm::all_fail_within(double seconds) const {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(state_->failures, &request);
  const double deadline = MPI_Wtime() + seconds;
  int arrived = 0;
  while (MPI_Test(&request, &arrived, MPI_STATUS_IGNORE) == MPI_SUCCESS && arrived == 0) {
    if (MPI_Wtime() > deadline) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return arrived != 0;
}

Comm Comm::node() const {
  if (!state_->node) {
    MPI_Comm handle = MPI_COMM_NULL;
    MPI_Comm_split_type(state_->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &handle);
    const mpi::communicator split(handle, mpi::comm_take_ownership);
    state_->node.emplace(split, state_->largest_message);
    state_->node->state_->traffic.cpu_seconds = state_->traffic.cpu_seconds;
  }
  return *state_->node;
}

int Comm::free_cores() const {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> mine(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) mine[core] = CPU_ISSET(core, &allowed) ? 1 : 0;

  std::vector<int> users = mine;
  node().reduce<int>(users, Reduction::kSum);

  int most_users = 1;
  for (int core = 0; core < CPU_SETSIZE; ++core) most_users = std::max(most_users, mine[core] * users[core]);
  return CPU_COUNT(&allowed) / most_users;
}

}  // namespace flatland
