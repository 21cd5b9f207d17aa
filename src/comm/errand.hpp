#pragma once

#include "comm/comm.hpp"
#include "flatland/matrix.hpp"

namespace flatland {

/// Takes some of this rank's rows to other ranks, and brings an answer back for each. Every call is
/// collective.
class Errand {
 public:
  /// The rows of list r go to rank r.
  Errand(const Comm& comm, const std::vector<std::vector<Row>>& lists) : comm_(comm) {
    std::vector<Index> sizes;
    for (const std::vector<Row>& list : lists) {
      sizes.push_back(std::ssize(list));
      rows_.insert(rows_.end(), list.begin(), list.end());
    }
    sent_ = Partition::of_sizes(sizes);
    received_ = comm.transpose(sent_);
  }

  /// All the lists, one after another.
  const std::vector<Row>& rows() const { return rows_; }

  /// Returns the rows that came to this rank.
  template <class T>
  Matrix<T> send(MatrixView<const T> own) const {
    Matrix<T> outgoing(sent_.rows(), own.cols());
    for (Index at = 0; at < outgoing.rows(); ++at)
      std::ranges::copy(own.row(rows_[at]), outgoing.row(at).begin());
    return exchange<T>(outgoing, sent_, received_);
  }

  /// Takes an answer to each row that came, and returns one to each of rows().
  template <class T>
  Matrix<T> answer(MatrixView<const T> answers) const {
    return exchange(answers, received_, sent_);
  }

 private:
  template <class T>
  Matrix<T> exchange(MatrixView<const T> outgoing, const Partition& sent, const Partition& received) const {
    Matrix<T> incoming(received.rows(), outgoing.cols());
    comm_.all_to_all(outgoing.data(), sent, incoming.data(), received, outgoing.cols());
    return incoming;
  }

  Comm comm_;
  std::vector<Row> rows_;
  Partition sent_;
  Partition received_;
};

}  // namespace flatland
