#pragma once

#include "import/source.hpp"

struct zip;

namespace gpscope {

/// An element, as its start tag gives it. Names are without their namespaces.
class XmlElement {
 public:
  XmlElement(const char* name, const char** attributes) : name_(name), attributes_(attributes) {}

  std::string_view name() const;
  /// Empty if it is absent.
  std::string_view operator[](std::string_view attribute) const;

 private:
  const char* name_;
  const char** attributes_;
};

/// Receives the elements in the namespace of the root element.
struct XmlHandler {
  std::function<void(const XmlElement&)> start;
  /// Gets the text since the last tag, and returns whether to go on.
  std::function<bool(std::string_view name, std::string_view text)> end{};
};

/// A zip archive of XML parts, each of which is parsed as it is unpacked. Every failure throws InputError.
class ZippedXml {
 public:
  ZippedXml(const Source& source, ProgressObserver onProgress);

  bool has(const std::string& part) const;
  void parse(const std::string& part, const XmlHandler& handler) const;
  [[noreturn]] void fail(std::string_view reason) const;

 private:
  std::string name_;
  ProgressObserver onProgress_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

}  // namespace gpscope
