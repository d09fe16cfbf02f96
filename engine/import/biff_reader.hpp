#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gpscope {

/// The records of the .xls format that matter here, named as in [MS-XLS].
enum class BiffRecord : std::uint16_t {
  formula = 0x0006,
  eof = 0x000A,
  date1904 = 0x0022,
  filePass = 0x002F,
  continuation = 0x003C,
  codePage = 0x0042,
  boundSheet = 0x0085,
  mulRk = 0x00BD,
  rString = 0x00D6,
  xf = 0x00E0,
  mergeCells = 0x00E5,
  sst = 0x00FC,
  labelSst = 0x00FD,
  recalcId = 0x01C1,
  number = 0x0203,
  label = 0x0204,
  boolErr = 0x0205,
  string = 0x0207,
  array = 0x0221,
  table = 0x0236,
  rk = 0x027E,
  format = 0x041E,
  sharedFormula = 0x04BC,
  bof = 0x0809
};

/// A cursor in a stream of BIFF records. Reads proceed into a record's CONTINUE records, and throw InputError
/// past the end of those.
class BiffReader {
 public:
  /// Both arguments must outlive the reader. `source` is the file's name.
  BiffReader(std::string_view stream, std::string_view source) : stream_(stream), source_(source) {}

  /// Moves to the next record, which must exist.
  BiffRecord readRecordHeader();
  /// Whether the record or a CONTINUE record after it has unread bytes.
  bool hasData();
  /// The unread size of the record, without its CONTINUE records.
  std::size_t remainingRecordSize() const { return record_.size(); }
  std::size_t remainingStreamSize() const { return stream_.size(); }

  std::uint8_t readUint8() { return readLittleEndian(1); }
  std::uint16_t readUint16() { return readLittleEndian(2); }
  std::uint32_t readUint32() { return readLittleEndian(4); }
  std::uint64_t readUint64() { return readLittleEndian(8); }
  std::string readBytes(std::size_t byteCount);
  /// Reads a BIFF8 string from its flags on, and returns its characters as UTF-16LE.
  std::string readUnicodeString(std::size_t characterCount);

  /// Throws InputError.
  [[noreturn]] void fail(std::string_view reason) const;

 private:
  std::uint64_t readLittleEndian(std::size_t byteCount);
  /// Consumes at least one byte and at most `maxByteCount`, all from one record.
  std::string_view readChunk(std::size_t maxByteCount);

  std::string_view stream_;  ///< after the current record
  std::string_view record_;  ///< the unread part of the current record
  std::string_view source_;
};

}  // namespace gpscope
