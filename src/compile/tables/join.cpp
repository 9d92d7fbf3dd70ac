#include "compile/tables/join.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace propter::compile {
namespace {

constexpr std::uint32_t check_words = 2;  // a record starts with the guessed and the derived bits

std::uint32_t lane_words(std::uint32_t lanes) { return lanes == 0 ? 0 : lanes <= 8 ? 2 : 4; }

/// Adds the paths that cross between two closed sets of lanes, eight lanes to a register.
template <std::uint32_t Lanes>
class LaneCloser {
  using Half = Lane __attribute__((vector_size(16)));
  static constexpr std::uint32_t halves = Lanes / 8;

 public:
  explicit LaneCloser(const JoinShape& shape) : pivots_(shape.pivots), incomplete_(shape.incomplete) {
    for (std::uint32_t lane = 0; lane < shape.result.lanes; ++lane) kept_[lane / 8][lane % 8] = 0xFFFF;
  }

  /// False if a true atom is left with nothing that could derive it.
  bool operator()(const Word* left, const Word* right, Word* result) const {
    Half lanes[halves];
    for (std::uint32_t half = 0; half < halves; ++half) lanes[half] = load(left + 2 * half) | load(right + 2 * half);
    for (unsigned rest = pivots_; rest != 0; rest &= rest - 1) {
      const int pivot = std::countr_zero(rest);
      const Lane behind = lanes[pivot / 8][pivot % 8];
      for (Half& half : lanes) half |= (Half)((half & static_cast<Lane>(1U << pivot)) != 0) & behind;
    }
    Half stranded{};
    for (std::uint32_t half = 0; half < halves; ++half) {
      const Half derived = (Half)(lanes[half] >= source_lane);
      const Half open = lanes[half] & incomplete_ & (~derived | source_lane);
      stranded |= (Half)(lanes[half] != 0) & (Half)(open == 0);
      const Half kept = open & kept_[half];
      std::memcpy(result + 2 * half, &kept, sizeof kept);
    }
    const auto words = std::bit_cast<std::array<Word, 2>>(stranded);
    return (words[0] | words[1]) == 0;
  }

 private:
  static Half load(const Word* words) {
    Half half;
    std::memcpy(&half, words, sizeof half);
    return half;
  }

  Lane pivots_;
  Lane incomplete_;
  Half kept_[halves]{};
};

}  // namespace

void Join::prepare(const Table& left, const Table& right, const Columns& columns) {
  tables_ = {&left, &right};
  shape_.plan(left, right, columns);
  record_words_ = check_words + shape_.result.field_words() + lane_words(shape_.lanes);
  group_right_rows();
  partition_left_rows();
}

Work Join::work() const {
  const auto rows = static_cast<double>(tables_[0]->rows() + tables_[1]->rows());
  return 100 + (pairs_ + rows) * (record_words_ - 1) / 3;
}

void Join::spread(std::size_t side, const Word* key, Word* record) const {
  const SideShape& shape = shape_.sides[side];
  record[0] = shape.guessed(key);
  record[1] = shape.derived(key);
  std::fill(record + check_words, record + record_words_, 0);
  shape.kept.apply(key, record + check_words);
  const Layout& layout = tables_[side]->layout;
  const Word* from = key + layout.field_words();
  Word* to = record + check_words + shape_.result.field_words();
  for (std::uint32_t lane = 0; lane < layout.lanes; ++lane) {
    const auto members = static_cast<Lane>(from[lane / lanes_per_word] >> (16 * (lane % lanes_per_word)));
    Word moved = members & source_lane;
    for (unsigned rest = members & ~source_lane; rest != 0; rest &= rest - 1)
      moved |= Word{1} << shape.lane_of[std::countr_zero(rest)];
    const std::uint32_t target = shape.lane_of[lane];
    to[target / lanes_per_word] |= moved << (16 * (target % lanes_per_word));
  }
}

void Join::group_right_rows() {
  const Table& right = *tables_[1];
  const std::size_t rows = right.rows();
  const std::uint32_t words = right.layout.words();
  groups_.reset(1, shape_.match_bits, rows);
  group_of_.resize(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const Word match = shape_.sides[1].match(&right.keys[row * words]);
    group_of_[row] = groups_.insert<1>(&match);
  }
  right_rows_.regroup(groups_.size(), [&](auto emit) {
    for (std::uint32_t row = 0; row < rows; ++row) emit(group_of_[row], row);
  });
  right_records_.resize(rows * record_words_);
  Word* record = right_records_.data();
  for (const std::size_t row : right_rows_.items()) {
    spread(1, &right.keys[row * words], record);
    record += record_words_;
  }
}

void Join::partition_left_rows() {
  constexpr double pairs_per_part = 4096;
  const Table& left = *tables_[0];
  const std::size_t rows = left.rows();
  const std::uint32_t words = left.layout.words();
  group_of_.resize(rows);
  std::size_t pairs = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t group = groups_.find(shape_.sides[0].match(&left.keys[row * words]));
    group_of_[row] = group;
    if (group != absent) pairs += right_rows_[group].size();
  }
  pairs_ = static_cast<double>(pairs);

  // The newest variables change the least from join to join, so the rows of a part mostly lie together.
  const double wanted = pairs_ < 4 * pairs_per_part ? 1 : std::min(pairs_ / pairs_per_part, 4096.0);
  const std::size_t count = std::bit_floor(static_cast<std::size_t>(wanted));
  std::vector<Word> mask(count > 1 ? words : 0, 0);
  if (count > 1) {
    const double bits_per_choice = std::max(1.0, left.layout.field_bits / std::log2(static_cast<double>(rows) + 1));
    double needed = (std::log2(wanted) + 1) * bits_per_choice;
    for (auto field = shape_.carried.rbegin(); field != shape_.carried.rend() && needed > 0; ++field) {
      mask[field->first / 64] |= low_bits(field->second) << (field->first % 64);
      needed -= field->second;
    }
  }
  parts_.regroup(count, [&](auto emit) {
    for (std::uint32_t row = 0; row < rows; ++row) {
      if (group_of_[row] == absent) continue;
      Word hash = 0;
      for (std::size_t word = 0; word < mask.size(); ++word)
        hash = mix(hash, left.keys[std::size_t{row} * words + word] & mask[word]);
      emit(static_cast<std::uint32_t>(hash >> 32U & (count - 1)), LeftRow{row, group_of_[row]});
    }
  });
}

void Join::run(std::size_t part, KeyIndex& index, Budget& budget, const Sink& sink) const {
  const auto rows = parts_[static_cast<std::uint32_t>(part)];
  const Layout& result = shape_.result;
  const double fan_out = std::min(pairs_ / static_cast<double>(parts_.items().size() + 1), 4.0);
  index.reset(result.words(), result.field_bits, static_cast<std::size_t>(static_cast<double>(rows.size()) * fan_out));
  if (shape_.lanes > 8)
    run_part<false, 16>(rows, index, budget, sink);
  else if (shape_.lanes > 0)
    run_part<false, 8>(rows, index, budget, sink);
  else if (result.words() == 1)
    run_part<true, 0>(rows, index, budget, sink);
  else
    run_part<false, 0>(rows, index, budget, sink);
}

template <bool Narrow, std::uint32_t Lanes>
void Join::run_part(std::span<const LeftRow> rows, KeyIndex& index, Budget& budget, const Sink& sink) const {
  const std::uint32_t left_words = tables_[0]->layout.words();
  const Word* left_keys = tables_[0]->keys.data();
  const std::uint32_t field_words = Narrow ? 1 : shape_.result.field_words();
  const std::uint32_t record_words = Narrow ? check_words + 1 : record_words_;
  const bool one_word = shape_.result.words() == 1;
  const SideShape& shape = shape_.sides[0];
  const Word exact = shape_.exact;
  const LaneCloser<std::max(Lanes, 8U)> close(shape_);

  std::conditional_t<Narrow, std::array<Word, 2 * (check_words + 1)>, std::vector<Word>> scratch{};
  if constexpr (!Narrow) scratch.resize(2 * record_words);
  Word* const left = scratch.data();
  Word* const key = left + record_words;
  std::array<Link, 1024> links;
  std::size_t filled = 0;
  for (const LeftRow& row : rows) {
    const Word* left_key = left_keys + std::size_t{row.row} * left_words;
    if constexpr (Narrow) {
      left[0] = shape.guessed(left_key);
      left[1] = shape.derived(left_key);
      left[2] = shape.kept(left_key);
    } else {
      budget.poll();
      spread(0, left_key, left);
    }
    const Word* next = &right_records_[std::size_t{right_rows_.offset(row.group)} * record_words];
    for (const std::uint32_t right_row : right_rows_[row.group]) {
      const Word* right = std::exchange(next, next + record_words);
      const Word guessed = left[0] | right[0];
      const Word derived = left[1] | right[1];
      if (((guessed ^ derived) & (exact | derived)) != 0) continue;
      for (std::uint32_t word = 0; word < field_words; ++word)
        key[word] = left[check_words + word] | right[check_words + word];
      if constexpr (Lanes > 0)
        if (!close(left + check_words + field_words, right + check_words + field_words, key + field_words)) continue;
      links[filled++] = {row.row, right_row, Narrow || one_word ? index.insert<1>(key) : index.insert<0>(key)};
      if (filled == links.size()) {
        budget.poll();
        sink(links, index.size());
        filled = 0;
      }
    }
  }
  sink(std::span(links).first(filled), index.size());
}

}  // namespace propter::compile
