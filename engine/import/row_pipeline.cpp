#include "import/row_pipeline.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <utility>

#include "core/errors.hpp"
#include "core/parallel.hpp"

namespace gpscope {
namespace {

struct ParsedBlock {
  Blocks::Block block;
  std::optional<Rows> rows{};
};
using Slot = std::optional<ParsedBlock>;

/// One pass over all the rows, under one set of conventions.
class Pass {
 public:
  Pass(const std::string& source, const Layout& layout, const Conventions& conventions, Index summaryRowCount,
       const ProgressObserver& onProgress)
      : source_(source),
        layout_(layout),
        conventions_(conventions),
        summaryRowCount_(summaryRowCount),
        onProgress_(onProgress),
        result_(layout, conventions) {}

  Rows run(Blocks& blocks) && {
    constexpr int kMaxInFlight = 16;
    using tbb::filter_mode;
    blocks.skipThrough(layout_.linesBeforeRows);
    result_.lineCount = layout_.linesBeforeRows;
    // The pipeline does not destroy what is in flight when a filter throws, so it is given only pointers.
    std::vector<Slot> slots(kMaxInFlight);
    Index fetchCount = 0;
    const auto fetch = [&](tbb::flow_control& control) {
      Slot* slot = &slots[fetchCount++ % kMaxInFlight];
      std::optional<Blocks::Block> block = blocks.next(layout_.dialect);
      if (!block) control.stop();
      if (block) slot->emplace(ParsedBlock{std::move(*block)});
      return slot;
    };
    const auto parseSlot = [this](Slot* slot) {
      parse(slot->value());
      return slot;
    };
    const auto joinSlot = [this](Slot* slot) {
      join(slot->value());
      slot->reset();
    };
    runWithDefaultThreads([&] {
      tbb::parallel_pipeline(std::min(kMaxInFlight, 2 * getDefaultThreadCount()),
                             tbb::make_filter<void, Slot*>(filter_mode::serial_in_order, fetch) &
                                 tbb::make_filter<Slot*, Slot*>(filter_mode::parallel, parseSlot) &
                                 tbb::make_filter<Slot*, void>(filter_mode::serial_in_order, joinSlot));
    });
    return std::move(result_);
  }

 private:
  void parse(ParsedBlock& parsed) const {
    const std::string_view text = parsed.block.text;
    Rows& rows = parsed.rows.emplace(layout_, conventions_);
    rows.reserve(rowsInBlock_);
    if (parsed.block.isLast) rows.footer = findFooter(text, layout_, conventions_, summaryRowCount_);
    rows.read(parsed.block.isLast ? text.substr(0, rows.footer.offset) : text);
  }

  void join(const ParsedBlock& parsed) {
    const Index added = std::ssize(parsed.rows->lines);
    const Index count = std::ssize(result_.lines) + added;
    rowsInBlock_ = added + added / 8;
    if (std::cmp_greater(count, result_.lines.capacity())) {
      // Reserves for the whole file, to avoid repeated reallocation of the columns.
      const auto expected = static_cast<Index>(static_cast<double>(count) / parsed.block.progress);
      requireRoomFor(expected, layout_.width(), source_);
      result_.reserve(parsed.block.isLast ? count : expected + expected / 4);
    }
    result_.append(*parsed.rows);
    if (result_.fatal)
      throw InputError(fmt::format("{}, line {}: {}.", source_, result_.fatal->line, result_.fatal->problem));
    if (onProgress_) onProgress_(parsed.block.progress);
  }

  const std::string& source_;
  const Layout& layout_;
  const Conventions& conventions_;
  Index summaryRowCount_;
  const ProgressObserver& onProgress_;
  Rows result_;
  std::atomic<Index> rowsInBlock_ = 0;
};

}  // namespace

Rows parseRows(Blocks& blocks, const Layout& layout, const Conventions& conventions, Index summaryRowCount,
               const ProgressObserver& onProgress) {
  return Pass(blocks.name(), layout, conventions, summaryRowCount, onProgress).run(blocks);
}

}  // namespace gpscope
