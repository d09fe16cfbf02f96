#include "runtime/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

namespace gpscope {
namespace {

std::vector<TraceEvent> byStart(std::span<const TraceEvent> events) {
  std::vector<TraceEvent> sorted(events.begin(), events.end());
  std::ranges::stable_sort(sorted, {}, &TraceEvent::start);
  return sorted;
}

/// A trace viewer shows each device as a process.
int processOf(DeviceId device) { return device.gpu + 1; }

}  // namespace

std::string traceAsCsv(std::span<const TraceEvent> events) {
  std::string text = "kind,row,column,device,lane,start_s,end_s,flops,bytes\n";
  for (const TraceEvent& event : byStart(events)) {
    fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{:.9f},{:.9f},{:.0f},{:.0f}\n",
                   nameOf(event.cost.kind), event.row, event.column, event.device.name(), event.lane,
                   event.start, event.end, event.cost.flops, event.cost.bytes);
  }
  return text;
}

std::string traceAsJson(std::span<const TraceEvent> events) {
  std::vector<std::string> entries;
  std::set<DeviceId> named;
  for (const TraceEvent& event : byStart(events)) {
    if (named.insert(event.device).second) {
      entries.push_back(fmt::format(R"({{"name":"process_name","ph":"M","pid":{},"args":{{"name":"{}"}}}})",
                                    processOf(event.device), event.device.name()));
    }
    // Sixty-fourths of a microsecond add exactly, so rounding cannot make neighbours in a lane overlap.
    const auto microseconds = [](double seconds) { return std::round(seconds * 64e6) / 64; };
    entries.push_back(fmt::format(R"({{"name":"{}","ph":"X","pid":{},"tid":{},"ts":{},"dur":{},)"
                                  R"("args":{{"row":{},"column":{},"flops":{:.0f},"bytes":{:.0f}}}}})",
                                  nameOf(event.cost.kind), processOf(event.device), event.lane,
                                  microseconds(event.start),
                                  microseconds(event.end) - microseconds(event.start), event.row,
                                  event.column, event.cost.flops, event.cost.bytes));
  }
  return fmt::format("{{\"traceEvents\":[\n{}]}}\n", fmt::join(entries, ",\n"));
}

}  // namespace gpscope
