#include <gsf/gsf-infile-msole.h>
#include <gsf/gsf-infile.h>
#include <gsf/gsf-input-stdio.h>
#include <gsf/gsf-utils.h>

#include <mutex>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "import/module/module.hpp"
#include "import/workbook.hpp"

namespace gpscope {
namespace {

template <class Object>
using GObjectPointer = std::unique_ptr<Object, decltype([](Object* object) { g_object_unref(object); })>;

/// libgsf logs to standard error what it also reports by its return values, partly in the default domain.
void initializeGsf() {
  gsf_init();
  for (const char* domain : {"libgsf", "libgsf:msole", ""})
    g_log_set_handler(
        domain, G_LOG_LEVEL_MASK, [](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
}

/// Returns the index of a top-level stream. `lowercaseName` matches in any case.
std::optional<int> findStream(GsfInfile* container, std::string_view lowercaseName) {
  // Looking up a child takes linear time, and a workbook has about five.
  constexpr int kMaxChildCount = 4096;
  const int childCount = std::min(gsf_infile_num_children(container), kMaxChildCount);
  for (int index = 0; index < childCount; ++index) {
    const char* name = gsf_infile_name_by_index(container, index);
    if (name != nullptr && lowercase(name) == lowercaseName) return index;
  }
  return std::nullopt;
}

}  // namespace

std::string readWorkbookStream(const Source& source) {
  static std::once_flag initialization;
  std::call_once(initialization, initializeGsf);
  const std::string damagedMessage =
      source.name() + " is damaged: its compound file is truncated or corrupt.";
  const GObjectPointer<GsfInput> file(gsf_input_stdio_new(source.path().c_str(), nullptr));
  const GObjectPointer<GsfInfile> container(file ? gsf_infile_msole_new(file.get(), nullptr) : nullptr);
  if (!container) throw InputError(damagedMessage);
  if (findStream(container.get(), "encryptedpackage")) throwEncryptedWorkbookError(source.name());

  // BIFF8 is in "Workbook", and BIFF5 in "Book".
  const std::optional<int> index =
      findStream(container.get(), "workbook").or_else([&] { return findStream(container.get(), "book"); });
  if (!index) throw InputError(source.name() + " is damaged, or is an Office document without a workbook.");
  const GObjectPointer<GsfInput> stream(gsf_infile_child_by_index(container.get(), *index));
  if (!stream || gsf_input_size(stream.get()) > gsf_input_size(file.get())) throw InputError(damagedMessage);
  std::string bytes(gsf_input_size(stream.get()), '\0');
  if (gsf_input_read(stream.get(), bytes.size(), reinterpret_cast<guint8*>(bytes.data())) == nullptr)
    throw InputError(damagedMessage);
  return bytes;
}

}  // namespace gpscope
