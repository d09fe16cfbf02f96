#include "core/host_memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "core/control_groups.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace gpscope {
namespace {

constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

/// The number after `key` in one of the kernel's "key value" files; with no key, the first number.
std::optional<std::size_t> readCounter(const std::filesystem::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  std::size_t value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

/// The names that one version of the control groups uses.
struct MemoryCounters {
  const char* limitFile;
  std::string_view usageKey;  ///< of anonymous memory, since cached file pages are reclaimed on demand
};
constexpr std::array<MemoryCounters, 2> kMemoryCounters{
    {{"memory.max", "anon"}, {"memory.limit_in_bytes", "total_rss"}}};

std::size_t headroom(std::size_t limit, std::optional<std::size_t> taken) {
  return limit - std::min(taken.value_or(0), limit);
}

std::size_t controlGroupHeadroom() {
  std::size_t least = kUnlimited;
  for (const std::filesystem::path& directory : listControlGroupDirectories("memory")) {
    for (const auto& [limitFile, usageKey] : kMemoryCounters) {
      if (const auto limit = readCounter(directory / limitFile))
        least = std::min(least, headroom(*limit, readCounter(directory / "memory.stat", usageKey)));
    }
  }
  return least;
}

/// Under `ulimit -v`, as batch systems set it.
std::size_t addressSpaceHeadroom() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  return headroom(limit.rlim_cur, readCounter("/proc/self/status", "VmSize:").value_or(0) * 1024);
}

}  // namespace

std::size_t totalHostMemory() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE); }

std::size_t availableHostMemory(std::size_t promised) {
  const auto kibibytes = readCounter("/proc/meminfo", "MemAvailable:");
  const std::size_t physical =
      std::min(kibibytes ? *kibibytes * 1024 : totalHostMemory(), controlGroupHeadroom());
  return std::min(headroom(physical, promised), addressSpaceHeadroom());
}

std::size_t untouchedBytes(void* data, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGE_SIZE));
  std::vector<unsigned char> isResident(bytes / page);
  if (mincore(data, isResident.size() * page, isResident.data()) != 0) return 0;
  return page * std::ranges::count(isResident, 0);
}

void preferHugePages(void* data, std::size_t bytes) {
  if (std::align(kHugePage, kHugePage, data, bytes) != nullptr)
    madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

void requireHostMemory(double bytes, std::string_view what) {
  const auto available = static_cast<double>(availableHostMemory());
  if (bytes <= available) return;
  throw ComputeError(fmt::format("{} needs {} of memory, but {} is available.", what, formatBytes(bytes),
                                 formatBytes(available)));
}

}  // namespace gpscope
