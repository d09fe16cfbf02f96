#pragma once

#include <QString>
#include <functional>
#include <string>

class QWidget;

// These return at once, and call `use` later if a file is chosen.

namespace gpscope::ui {

using PathUse = std::function<void(const std::string& path)>;

/// For data or a project, starting in the folder of the file `near`.
void askForFileToRead(QWidget* parent, const QString& title, const std::string& near, PathUse use);

struct FileKind {
  QString name;    ///< "CSV files"
  QString suffix;  ///< "csv"
  QString hint{};  ///< follows the name of the file `near`, in the name that is offered
};

void askForFileToWrite(QWidget* parent, const FileKind& kind, const std::string& near, PathUse use);

}  // namespace gpscope::ui
