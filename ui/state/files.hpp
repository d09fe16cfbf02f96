#pragma once

#include <optional>
#include <string>

#include "ui/launch.hpp"
#include "ui/state/importer.hpp"
#include "ui/state/session.hpp"

namespace gpscope::ui {

/// Reads and writes a session's files, on threads of its own: neither the window nor a fit waits for a disk.
/// What fails or is cancelled leaves the session as it was.
class Files : public Watched {
 public:
  Files(Session& session, const Post& post)
      : session_(session), importer_(post), reader_(post), writer_(post) {}
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  ~Files() { reader_.abandon(); }

  /// Of the data or the project that is open; empty for the sample and for pasted data.
  const std::string& path() const { return getOrigin().path; }
  bool isReading() const { return reader_.busy(); }
  bool isBusy() const { return isReading() || writer_.busy() || importer_.isBusy(); }
  /// Of the reading in hand.
  const Monitor& monitor() const { return *monitor_; }
  bool hasUnsavedWork() const { return session_.edits() != savedEdits_; }
  /// Of the last operation.
  const std::exception_ptr& failure() const { return failure_; }
  /// Holds a data file that needs the user's attention, or whose settings the user has asked for.
  Importer& importer() { return importer_; }

  void open(const Launch& launch);
  void open(const std::string& path);
  /// Replaces the document, as one step that can be undone.
  void paste(const std::string& text);
  void cancelReading();
  void dismissFailure();

  /// Whether the last failure was that of a data file, which other settings might cure.
  bool canRetry() const { return static_cast<bool>(retry_); }
  void retry();
  /// Whether the document's table came from a data file, which can be read again.
  bool canReview() const { return getOrigin().source.has_value(); }
  void review();

  /// A code that is a word changes how cells are read, so a data file is read again.
  void setMissingCodes(const std::vector<std::string>& codes);
  void joinTargets(const std::string& path);

  /// A command that repeats the fit; absent unless a file on disk has all that it needs.
  std::optional<std::string> command() const;
  /// Opens a project as work that has yet to be saved, and then calls `then`.
  void recover(const std::string& path, Callback then);
  /// Reads on the thread for that, and gives the result to `use`.
  void readAside(const std::string& path, std::function<Callback(const Table&)> use);
  void fail(const std::exception_ptr& failure);

  /// `then` is called on success only.
  void save(const std::string& path, Callback then = {});
  /// Fails if `path` is one of the document's inputs, or has the extension of a format other than `format`.
  void exportFile(const std::string& path, std::string_view format, std::function<std::string()> contents);

 private:
  /// Runs on a worker's thread, and returns what is to be done with its result on the window's.
  using Work = std::function<Callback(Monitor&)>;

  Origin& getOrigin() const { return *session_.document().origin; }
  void write(const std::string& path, std::function<std::string()> contents, Callback then = {});
  void open(const Launch& launch, const std::optional<Source>& source);
  void read(Work work, Callback retry = {});
  std::shared_ptr<Monitor> submit(Worker& worker, Work work, Callback retry);
  /// What to do with the launch's data, once the user has accepted them.
  Importer::Use adopter(const Launch& launch);
  void adopt(Document document, const Launch& launch, const std::optional<Source>& source);
  Draft currentDraft() const;

  Session& session_;
  std::uint64_t savedEdits_ = 0;
  std::exception_ptr failure_;
  Callback retry_;
  std::shared_ptr<Monitor> monitor_ = std::make_shared<Monitor>();
  Importer importer_;
  Worker reader_;
  Worker writer_;
};

}  // namespace gpscope::ui
