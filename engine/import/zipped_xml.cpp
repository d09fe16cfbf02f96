#include "import/zipped_xml.hpp"

#include <expat.h>
#include <fmt/core.h>
#include <zip.h>

#include <array>
#include <exception>
#include <optional>

#include "core/errors.hpp"
#include "import/records.hpp"

namespace gpscope {
namespace {

/// expat reports a name as its namespace, this separator and its local name.
constexpr char kNamespaceSeparator = ' ';

std::string_view getLocalName(std::string_view name) {
  return name.substr(name.rfind(kNamespaceSeparator) + 1);
}

std::string_view getNamespace(std::string_view name) {
  return name.substr(0, name.size() - getLocalName(name).size());
}

/// Keeps exceptions from passing through expat, which is C.
class Parser {
 public:
  explicit Parser(const XmlHandler& handler) : handler_(handler) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          guarded(self, [&](Parser& parser) { parser.start(name, attributes); });
        },
        [](void* self, const char* name) {
          guarded(self, [&](Parser& parser) { parser.end(getLocalName(name)); });
        });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int length) {
      guarded(self, [&](Parser& parser) {
        if (parser.text_.size() <= kLongestLine) parser.text_.append(text, length);
      });
    });
  }

  /// Returns expat's complaint, or null. No bytes mean the end.
  const char* feed(std::string_view bytes) {
    const XML_Status status = XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()),
                                        static_cast<int>(bytes.empty()));
    if (failure_) std::rethrow_exception(failure_);
    return status == XML_STATUS_OK || isDone_ ? nullptr : XML_ErrorString(XML_GetErrorCode(parser_.get()));
  }
  bool isDone() const { return isDone_; }

 private:
  template <class Work>
  static void guarded(void* self, Work work) {
    auto& parser = *static_cast<Parser*>(self);
    if (parser.isDone_) return;
    try {
      work(parser);
    } catch (...) {
      parser.failure_ = std::current_exception();
      parser.isDone_ = true;
    }
    if (parser.isDone_) XML_StopParser(parser.parser_.get(), XML_FALSE);
  }

  /// An extension is outside the root's namespace and may reuse its names, as `x15:workbookPr` does. Of
  /// alternative content, the fallback is the part without extensions.
  bool isExtension(std::string_view name) const {
    return getNamespace(name) != *rootNamespace_ && getLocalName(name) != "AlternateContent" &&
           getLocalName(name) != "Fallback";
  }

  void start(const char* name, const char** attributes) {
    text_.clear();
    if (!rootNamespace_) rootNamespace_ = getNamespace(name);
    if (extensionDepth_ > 0 || isExtension(name)) {
      ++extensionDepth_;
    } else {
      handler_.start({name, attributes});
    }
  }
  void end(std::string_view name) {
    if (extensionDepth_ > 0) {
      --extensionDepth_;
    } else {
      isDone_ = handler_.end && !handler_.end(name, text_);
    }
    text_.clear();
  }

  const XmlHandler& handler_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{
      XML_ParserCreateNS(nullptr, kNamespaceSeparator), XML_ParserFree};
  std::string text_;
  std::optional<std::string> rootNamespace_;
  std::size_t extensionDepth_ = 0;
  std::exception_ptr failure_;
  bool isDone_ = false;
};

}  // namespace

std::string_view XmlElement::name() const { return getLocalName(name_); }

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
    if (getLocalName(pair[0]) == attribute) return pair[1];
  }
  return {};
}

ZippedXml::ZippedXml(const Source& source, ProgressObserver onProgress)
    : name_(source.name()),
      onProgress_(std::move(onProgress)),
      archive_(zip_open(source.path().c_str(), ZIP_RDONLY, nullptr), zip_discard) {
  if (!archive_) fail("it is a zip archive that is cut short or altered");
}

bool ZippedXml::has(const std::string& part) const {
  return zip_name_locate(archive_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void ZippedXml::parse(const std::string& part, const XmlHandler& handler) const {
  zip_stat_t status{};
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(archive_.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose);
  if (!file || zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &status) != 0)
    fail(part + " cannot be opened");
  requireUnpackedSize(static_cast<double>(status.size), name_);

  Parser parser(handler);
  std::array<char, 1 << 16> buffer{};
  zip_uint64_t done = 0;
  for (zip_int64_t count = 1; count > 0 && !parser.isDone();) {
    count = zip_fread(file.get(), buffer.data(), buffer.size());
    done += count;
    if (count < 0 || done > status.size) fail(part + " cannot be unpacked");
    if (const char* complaint = parser.feed({buffer.data(), static_cast<std::size_t>(count)}))
      fail(part + ": " + complaint);
    if (onProgress_) onProgress_(static_cast<double>(done) / static_cast<double>(status.size + 1));
  }
}

void ZippedXml::fail(std::string_view reason) const {
  throw InputError(fmt::format("{} is damaged: {}.", name_, reason));
}

}  // namespace gpscope
