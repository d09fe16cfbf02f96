#include "data/csv_writer.hpp"
#include "data/inspection.hpp"
#include "fuzz.hpp"
#include "gp/project.hpp"

void fuzz(std::string_view bytes) {
  using namespace gpscope;
  const Project project = parseProject(bytes, "fuzz");
  inspect(project.table, project.data);
  toCsv(project.table.columns);
  bindToInputs(project.model, makeDataset(project.table, project.data));
  require(parseProject(serialise(project), "copy").table.lines == project.table.lines);
}
