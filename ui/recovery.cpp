#include "ui/recovery.hpp"

#include <QBoxLayout>
#include <QDateTime>
#include <QDir>
#include <QLabel>
#include <QPushButton>
#include <QTimer>
#include <QUuid>

#include "core/output_file.hpp"
#include "ui/widgets.hpp"

namespace gpscope::ui {

Recovery::Recovery(Session& session, Files& files, const std::string& folder,
                   std::function<void(Callback)> afterSaving)
    : session_(session),
      files_(files),
      folder_(toQt(folder) + "/recovery"),
      message_(errorLabel("Recovery offer")),
      delay_(new QTimer(this)) {
  constexpr int kDelayMilliseconds = 1000;
  QPushButton* recover = button("Recover", "Open that work");
  QPushButton* discard = button("Discard", "Delete that work");
  QHBoxLayout* row = inRow({message_, recover, discard});
  row->setContentsMargins({});
  row->setStretch(0, 1);
  setLayout(row);
  hide();
  if (folder.empty() || !QDir().mkpath(folder_)) return;

  own_.emplace(folder_ + "/" + QUuid::createUuid().toString(QUuid::Id128) + ".gpscope").lock.tryLock();
  writer_.emplace(postTo(this));
  delay_->setSingleShot(true);
  delay_->setInterval(kDelayMilliseconds);
  delay_->callOnTimeout(this, &Recovery::keepCopy);
  connect(discard, &QPushButton::clicked, this, &Recovery::dropOrphan);
  // The file becomes this run's copy, so that at no moment is there none.
  const auto adopt = [this] {
    if (!orphan_) return;
    writer_->submit([from = orphan_->path, to = own_->path](
                        Monitor&, const Post&) { std::rename(qPrintable(from), qPrintable(to)); },
                    [this](const std::exception_ptr&) { offerNextOrphan(); });
    hide();
  };
  connect(recover, &QPushButton::clicked, this, [=, this, afterSaving = std::move(afterSaving)] {
    afterSaving([=, this] { files_.recover(orphan_->path.toStdString(), adopt); });
  });
  session.watch([this] { refresh(); });
  files.watch([this] { refresh(); });
  offerNextOrphan();
}

Recovery::~Recovery() {
  writer_.reset();
  if (own_) QFile::remove(own_->path);
}

void Recovery::offerNextOrphan() {
  for (const QFileInfo& file : QDir(folder_).entryInfoList({"*.gpscope"}, QDir::Files, QDir::Time)) {
    if (file.filePath() == own_->path || !orphan_.emplace(file.filePath()).lock.tryLock()) continue;
    showError(message_, "GPScope ended with unsaved work, from " +
                            file.lastModified().toString("yyyy-MM-dd HH:mm").toStdString() + ".");
    return show();
  }
  orphan_.reset();
  hide();
}

void Recovery::dropOrphan() {
  if (orphan_) QFile::remove(orphan_->path);
  offerNextOrphan();
}

void Recovery::refresh() {
  const bool isStale = files_.hasUnsavedWork() ? !kept_ || kept_->first != session_.edits() ||
                                                     kept_->second != session_.document().model
                                               : kept_.has_value();
  if (isStale && !delay_->isActive()) delay_->start();
}

void Recovery::keepCopy() {
  if (writer_->busy()) return delay_->start();
  const bool isNeeded = files_.hasUnsavedWork();
  kept_ = isNeeded ? std::optional(std::pair(session_.edits(), session_.document().model)) : std::nullopt;
  writer_->submit(
      [isNeeded, path = own_->path, document = session_.document()](Monitor&, const Post&) {
        isNeeded ? writeFile(path.toStdString(), serialise(toProject(document))) : void(QFile::remove(path));
      },
      {});
}

}  // namespace gpscope::ui
