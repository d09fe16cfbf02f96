#include <fmt/core.h>
#include <matio.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <mutex>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "import/module/mat5_validator.hpp"
#include "import/module/module.hpp"

namespace gpscope {
namespace {

/// matio has global state.
std::mutex matioMutex;
/// The first error that matio logged for the open file. It reports some errors in no other way.
std::string firstMatioError;

void recordMatioError(int level,
                      char* message) {  // NOLINT(readability-non-const-parameter): matio's signature
  if (level <= (MATIO_LOG_LEVEL_CRITICAL) && firstMatioError.empty()) firstMatioError = message;
}

MatVariableType classifyVariable(const matvar_t& variable) {
  switch (variable.class_type) {
    case MAT_C_CELL: return MatVariableType::cellArray;
    case MAT_C_STRUCT: return MatVariableType::structArray;
    case MAT_C_CHAR: return MatVariableType::text;
    case MAT_C_SPARSE: return MatVariableType::sparseMatrix;
    default: break;
  }
  if (variable.class_type < MAT_C_DOUBLE || variable.class_type > MAT_C_UINT64)
    return MatVariableType::object;
  return variable.isComplex != 0 ? MatVariableType::complexArray : MatVariableType::realArray;
}

std::vector<Index> getDimensions(const matvar_t& variable) {
  std::vector<Index> dimensions;
  for (int axis = 0; variable.dims != nullptr && axis < variable.rank; ++axis)
    dimensions.push_back(std::min<std::size_t>(variable.dims[axis], std::numeric_limits<Index>::max()));
  dimensions.resize(std::max<std::size_t>(dimensions.size(), 2), dimensions.empty() ? 0 : 1);
  return dimensions;
}

using Columns = std::vector<std::vector<double>>;

template <class Element>
Columns splitIntoColumns(const matvar_t& variable, Index columnCount) {
  const std::span elements(static_cast<const Element*>(variable.data), variable.nbytes / sizeof(Element));
  const std::size_t rowCount = elements.size() / columnCount;
  Columns columns(columnCount);
  for (Index index = 0; index < columnCount; ++index)
    columns[index].assign_range(elements.subspan(index * rowCount, rowCount));
  return columns;
}

Columns convertToColumns(const matvar_t& variable, Index columnCount) {
  switch (variable.class_type) {
    case MAT_C_SINGLE: return splitIntoColumns<float>(variable, columnCount);
    case MAT_C_INT8: return splitIntoColumns<std::int8_t>(variable, columnCount);
    case MAT_C_UINT8: return splitIntoColumns<std::uint8_t>(variable, columnCount);
    case MAT_C_INT16: return splitIntoColumns<std::int16_t>(variable, columnCount);
    case MAT_C_UINT16: return splitIntoColumns<std::uint16_t>(variable, columnCount);
    case MAT_C_INT32: return splitIntoColumns<std::int32_t>(variable, columnCount);
    case MAT_C_UINT32: return splitIntoColumns<std::uint32_t>(variable, columnCount);
    case MAT_C_INT64: return splitIntoColumns<std::int64_t>(variable, columnCount);
    case MAT_C_UINT64: return splitIntoColumns<std::uint64_t>(variable, columnCount);
    default: return splitIntoColumns<double>(variable, columnCount);
  }
}

using MatioHandle = std::unique_ptr<mat_t, decltype([](mat_t* file) { Mat_Close(file); })>;

/// HDF5 resolves the path of a file, which fails for one in memory, so such a source is copied to disk.
MatioHandle openMatioHandle(const Source& source) {
  MatioHandle file(Mat_Open(source.path().c_str(), MAT_ACC_RDONLY));
  if (source.isFile() || !file || Mat_GetVersion(file.get()) != MAT_FT_MAT73) return file;
  file.reset();
  firstMatioError.clear();
  const std::string bytes = readFile(source.path());
  std::string path = std::filesystem::temp_directory_path() / "gpscope-XXXXXX";
  const int descriptor = mkstemp(path.data());
  const bool isWritten = descriptor >= 0 && writeAll(descriptor, bytes);
  const std::string reason = systemReason();
  if (isWritten) file.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
  if (descriptor >= 0) {
    unlink(path.c_str());
    close(descriptor);
  }
  if (!isWritten) throw InputError(fmt::format("Cannot copy {} to {}: {}.", source.name(), path, reason));
  return file;
}

class MatioFile : public MatFile {
 public:
  explicit MatioFile(const Source& source) : source_(source.name()) {
    firstMatioError.clear();
    Mat_LogInitFunc("gpscope", recordMatioError);
    file_ = openMatioHandle(source);
    requireSuccess(file_ != nullptr);
    if (Mat_GetVersion(file_.get()) == MAT_FT_MAT5) validateMat5File(source);
    while (matvar_t* variable = Mat_VarReadNextInfo(file_.get())) {
      topLevelHandles_.emplace_back(variable, Mat_VarFree);
      // matio gives no name for an object. The objects' data is a last variable of bytes without a name.
      const bool hasName = variable->name != nullptr && *variable->name != '\0';
      if (hasName || variable->class_type != MAT_C_UINT8)
        addVariable(*variable, hasName ? variable->name : "(unnamed)");
    }
    requireSuccess(true);
  }

  std::span<const MatVariable> getVariables() const override { return variables_; }

  Columns readColumns(Index variableIndex, Index columnCount) override {
    matvar_t& variable = *handles_[variableIndex];
    const std::vector<Index>& dimensions = variables_[variableIndex].dimensions;
    const std::size_t elementCount = dimensions[0] * dimensions[1];
    const std::size_t elementSize = Mat_SizeOfClass(variable.class_type);
    requireHostMemory(static_cast<double>(elementCount * (elementSize + sizeof(double))),
                      "Reading " + source_);
    requireSuccess(Mat_VarReadDataAll(file_.get(), &variable) == MATIO_E_NO_ERROR &&
                   variable.data != nullptr && variable.nbytes == elementCount * elementSize);
    return convertToColumns(variable, columnCount);
  }

 private:
  void addVariable(matvar_t& variable, const std::string& name) {
    requireKnownClass(variable);
    const std::vector<Index> dimensions = getDimensions(variable);
    if (variable.class_type != MAT_C_STRUCT || dimensions != std::vector<Index>{1, 1}) {
      variables_.push_back({name, classifyVariable(variable), dimensions});
      handles_.push_back(&variable);
      return;
    }
    for (unsigned index = 0; index < Mat_VarGetNumberOfFields(&variable); ++index) {
      matvar_t* field =
          variable.data != nullptr ? Mat_VarGetStructFieldByIndex(&variable, index, 0) : nullptr;
      requireSuccess(field != nullptr);
      addVariable(*field, name + '.' + Mat_VarGetStructFieldnames(&variable)[index]);
    }
  }

  /// matio 1.5.23 truncates the class names that Python's hdf5storage writes, and then takes text for
  /// numbers.
  void requireKnownClass(const matvar_t& variable) const {
    if (variable.class_type != MAT_C_EMPTY || Mat_GetVersion(file_.get()) != MAT_FT_MAT73) return;
    const std::string_view header = Mat_GetHeader(file_.get());
    if (!header.contains("hdf5storage") && !header.contains("Python")) return;
    throw InputError(source_ +
                     " was written by hdf5storage, and matio cannot identify its variables. Save it with "
                     "scipy.io.savemat or numpy.save.");
  }

  void requireSuccess(bool isSuccess) const {
    if (isSuccess && firstMatioError.empty()) return;
    throwDamagedMatFileError(source_,
                             firstMatioError.empty() ? "matio cannot read it" : quote(firstMatioError));
  }

  std::scoped_lock<std::mutex> lock_{matioMutex};
  std::string source_;
  MatioHandle file_;
  std::vector<std::unique_ptr<matvar_t, void (*)(matvar_t*)>> topLevelHandles_;
  std::vector<MatVariable> variables_;
  std::vector<matvar_t*> handles_;  ///< parallel to `variables_`, and owned by `topLevelHandles_`
};

}  // namespace

std::unique_ptr<MatFile> openMatFile(const Source& source) { return std::make_unique<MatioFile>(source); }

}  // namespace gpscope
