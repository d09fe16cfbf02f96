#include "ui/state/files.hpp"

#include <filesystem>

#include "core/errors.hpp"
#include "core/output_file.hpp"
#include "import/reader.hpp"
#include "ui/state/command_line.hpp"
#include "ui/state/parameters.hpp"

namespace gpscope::ui {

void Files::open(const Launch& launch) {
  std::optional<Source> source = launch.source;
  if (!source && !launch.path.empty()) source.emplace(launch.path);
  open(launch, source && !holdsProject(*source) ? source : std::nullopt);
}

void Files::open(const std::string& path) {
  Launch launch;
  launch.path = path;
  launch.read = [path](const ProgressObserver& onProgress) {
    return holdsProject(path) ? loadProject(path) : importData({Source(path)}, {}, onProgress);
  };
  open(launch);
}

void Files::paste(const std::string& text) {
  const Source source("Pasted table", text);
  Launch launch;
  launch.isUndoable = true;
  launch.read = [source](const ProgressObserver& onProgress) { return importData({source}, {}, onProgress); };
  open(launch, source);
}

void Files::open(const Launch& launch, const std::optional<Source>& source) {
  importer_.drop();
  const auto work = [=, this](Monitor& monitor) -> Callback {
    Project project = launch.read(observerFor(monitor));
    project.model = launch.adjustModel(std::move(project.model));
    const Document document = toDocument(std::move(project));
    const Table& table = *document.table;
    // Nobody is there to answer a dialog in a screenshot.
    if (!source || !launch.screenshot.empty() || !needsAttention(table, inspect(table, document.data))) {
      return [=, this] { adopt(document, launch, source); };
    }
    return [=, this] {
      importer_.begin({*source, document.table->reading.chosen, document.data, {}, document.table},
                      adopter(launch));
    };
  };
  std::error_code ignored;
  const bool exists = source && std::filesystem::is_regular_file(source->path(), ignored);
  read(work, exists ? Callback([=, this] { importer_.begin({*source}, adopter(launch)); }) : nullptr);
}

void Files::cancelReading() {
  reader_.abandon();
  notify();
}

void Files::dismissFailure() {
  failure_ = nullptr;
  retry_ = nullptr;
  notify();
}

void Files::retry() {
  if (retry_) retry_();
  dismissFailure();
}

void Files::review() {
  if (!canReview()) return;
  importer_.begin(currentDraft(), [this](const Draft& draft) {
    const Document& document = session_.document();
    DataOptions data = draft.data;
    if (draft.table->lines != document.table->lines) {
      data.excludedRows.clear();
      data.holdOut.rows.clear();
    }
    if (draft.targets) getOrigin().inputPaths.push_back(draft.targets->path());
    session_.setData(data, draft.table == document.table ? nullptr : draft.table);
  });
}

void Files::setMissingCodes(const std::vector<std::string>& codes) {
  DataOptions data = session_.document().data;
  const bool mustRead = canReview() && differInWords(codes, data.missing);
  data.missing = codes;
  if (!mustRead) return session_.setData(data);
  Draft draft = currentDraft();
  draft.data = data;
  read([this, draft](Monitor& monitor) -> Callback {
    return
        [this, codes = draft.data.missing, table = std::make_shared<const Table>(readAgain(draft, monitor))] {
          DataOptions latest = session_.document().data;
          latest.missing = codes;
          session_.setData(latest, table);
        };
  });
}

void Files::joinTargets(const std::string& path) {
  read([this, path, document = session_.document()](Monitor& monitor) -> Callback {
    auto table = std::make_shared<Table>(*document.table);
    if (table->hasJoinedTarget) table->columns.pop_back();
    joinTarget(*table,
               readLike(*table, Source(path),
                        {.missingWords = document.data.missing, .onProgress = observerFor(monitor)}),
               {.classify = document.data.classify});
    return [this, path, table] {
      getOrigin().inputPaths.push_back(path);
      DataOptions latest = session_.document().data;
      latest.target = table->columns.back().name;
      session_.setData(latest, table);
    };
  });
}

std::optional<std::string> Files::command() const {
  const Document& document = session_.document();
  const std::optional<Source>& source = getOrigin().source;
  if (source && source->isFile() && !document.table->hasJoinedTarget)
    return fitCommand(source->path(), document, session_.run());
  if (isProjectPath(path()) && !hasUnsavedWork()) return fitCommand(path(), session_.run());
  return std::nullopt;
}

void Files::recover(const std::string& path, Callback then) {
  read([this, path, then = std::move(then)](Monitor&) -> Callback {
    return [this, then, document = toDocument(loadProject(path))] {
      adopt(document, {}, std::nullopt);
      --savedEdits_;
      then();
    };
  });
}

void Files::readAside(const std::string& path, std::function<Callback(const Table&)> use) {
  read([path, use = std::move(use)](Monitor& monitor) {
    return use(readTable(path, {.onProgress = observerFor(monitor)}));
  });
}

void Files::fail(const std::exception_ptr& failure) {
  failure_ = failure;
  retry_ = nullptr;
  notify();
}

void Files::save(const std::string& path, Callback then) {
  Document document = session_.document();
  document.model = session_.model();
  const auto contents = [document, path] {
    // Under another name it would be read back as data, and might replace the data themselves.
    if (!isProjectPath(path)) throw InputError("A project's name must end in .gpscope, unlike " + path + ".");
    return serialise(toProject(document));
  };
  write(path, contents,
        [this, path, origin = document.origin, edits = session_.edits(), then = std::move(then)] {
          origin->path = path;
          if (session_.document().origin != origin) return;  // something else has been opened since
          savedEdits_ = edits;
          if (then) then();
        });
}

void Files::exportFile(const std::string& path, std::string_view format,
                       std::function<std::string()> contents) {
  write(path, [path, format = std::string(format), inputPaths = getOrigin().inputPaths,
               contents = std::move(contents)] {
    requireSeparateFiles(inputPaths, {&path, 1});
    requireExtensionOfFormat(path, format);
    return contents();
  });
}

void Files::write(const std::string& path, std::function<std::string()> contents, Callback then) {
  const auto work = [path, contents = std::move(contents), then = std::move(then)](Monitor&) {
    writeFile(path, contents());
    return then;
  };
  submit(writer_, work, {});
  dismissFailure();
}

void Files::read(Work work, Callback retry) {
  reader_.abandon();
  monitor_ = submit(reader_, std::move(work), std::move(retry));
  dismissFailure();
}

std::shared_ptr<Monitor> Files::submit(Worker& worker, Work work, Callback retry) {
  return worker.submit(
      [work = std::move(work)](Monitor& monitor, const Post& deliver) {
        if (Callback result = work(monitor)) deliver(std::move(result));
      },
      [this, retry = std::move(retry)](const std::exception_ptr& failure) {
        if (failure) {
          failure_ = failure;
          retry_ = retry;
        }
        notify();
      });
}

Importer::Use Files::adopter(const Launch& launch) {
  return [this, launch](const Draft& draft) {
    adopt({draft.table, draft.data, launch.adjustModel({})}, launch, draft.source);
    if (draft.targets) getOrigin().inputPaths.push_back(draft.targets->path());
    --savedEdits_;  // what was chosen in the dialog is work too
    notify();
  };
}

void Files::adopt(Document document, const Launch& launch, const std::optional<Source>& source) {
  document.origin = std::make_shared<Origin>(launch.path, source, launch.inputPaths);
  document.origin->inputPaths.push_back(launch.path);
  savedEdits_ = session_.edits();
  const OptimiserOptions optimiser = launch.optimiser.value_or(
      OptimiserOptions{!source && hasEveryValue(document.model) ? Optimiser::none : Optimiser::lbfgs});
  session_.open(std::move(document), optimiser, launch.isUndoable);
}

Draft Files::currentDraft() const {
  const Document& document = session_.document();
  return {*getOrigin().source, document.table->reading.chosen, document.data, {}, document.table};
}

}  // namespace gpscope::ui
