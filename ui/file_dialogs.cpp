#include "ui/file_dialogs.hpp"

#include <QFileDialog>

#include "ui/widgets.hpp"

namespace gpscope::ui {
namespace {

QFileInfo fileNear(const std::string& near) { return QFileInfo(toQt(near.empty() ? "untitled" : near)); }

QFileDialog* makeDialog(QWidget* parent, const QString& title, const std::string& near, const QString& filter,
                        PathUse use) {
  auto* dialog = new QFileDialog(parent, title, fileNear(near).absolutePath(), filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                   [use = std::move(use)](const QString& path) { use(path.toStdString()); });
  return dialog;
}

}  // namespace

void askForFileToRead(QWidget* parent, const QString& title, const std::string& near, PathUse use) {
  constexpr auto kFilter =
      "Data and projects (*.csv *.tsv *.txt *.dat *.data *.gz *.xlsx *.xlsm *.xls *.mat *.npy "
      "*.gpscope);;All "
      "files (*)";
  QFileDialog* dialog = makeDialog(parent, title, near, kFilter, std::move(use));
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->open();
}

void askForFileToWrite(QWidget* parent, const FileKind& kind, const std::string& near, PathUse use) {
  QFileDialog* dialog =
      makeDialog(parent, "Save", near, kind.name + " (*." + kind.suffix + ")", std::move(use));
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(kind.suffix);
  dialog->selectFile(fileNear(near).completeBaseName() + kind.hint + "." + kind.suffix);
  dialog->open();
}

}  // namespace gpscope::ui
