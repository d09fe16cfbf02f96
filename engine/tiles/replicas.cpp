#include "tiles/replicas.hpp"

#include <utility>

namespace gpscope {
namespace {

/// Whether the operation has no use for what its result held before.
bool overwrites(const Operation& operation) {
  return std::holds_alternative<Assemble>(operation) || std::holds_alternative<FillIdentity>(operation) ||
         std::holds_alternative<Copy>(operation) || std::holds_alternative<Reduce>(operation);
}

}  // namespace

Replicas::State& Replicas::Replica::state(Index row, Index column) {
  return states[row - home.rows.begin + (column - home.columns.begin) * home.rows.size()];
}

Region Replicas::Replica::regionOf(const Region& tiles) const {
  return {&grid, {tiles.rows.begin - home.rows.begin, tiles.rows.end - home.rows.begin}, tiles.columns};
}

std::vector<Region> Replicas::Replica::find(const Region& tiles, State wanted) {
  std::vector<Region> found;
  for (Index column = tiles.columns.begin; column < tiles.columns.end; ++column) {
    for (Index row = tiles.rows.begin; row < tiles.rows.end; ++row) {
      if (state(row, column) != wanted) continue;
      if (row == tiles.rows.begin || state(row - 1, column) != wanted)
        found.push_back({tiles.grid, only(row), only(column)});
      found.back().rows.end = row + 1;
    }
  }
  return found;
}

void Replicas::Replica::set(const Region& tiles, State to) {
  for (Index column = tiles.columns.begin; column < tiles.columns.end; ++column)
    std::fill_n(&state(tiles.rows.begin, column), tiles.rows.size(), to);
}

Replicas::Replicas(const Team& team, const Slots& slots, std::vector<Buffer>& keptForGraph,
                   const Monitor& monitor)
    : team_(team),
      slots_(slots),
      keptForGraph_(keptForGraph),
      graph_(&monitor),
      tenants_(team.deviceCount()) {}

void Replicas::add(Task task, const Region& written, std::span<const Region> read) {
  ++clock_;
  const auto use = [&](const Region& tiles, bool needsValues) {
    Replica* replica = replicaFor(tiles, task.member);
    if (needsValues) bringUpToDate(tiles, replica);
    if (replica != nullptr) task.operation = replica->relocation(task.operation);
    return replica;
  };
  Replica* target = use(written, !overwrites(task.operation));
  std::vector<Region> sources;
  for (const Region& tiles : read) {
    const Replica* source = use(tiles, true);
    sources.push_back(source != nullptr ? source->regionOf(tiles) : tiles);
  }
  for (Replica* each : replicasOf(written)) each->set(written, each == target ? State::dirty : State::stale);
  if (target != nullptr) target->writtenInGroup = group_;
  addWriter(std::move(task), written, target, sources);
}

TaskGraph Replicas::finish() && {
  for (Replica& replica : all_) writeBack(replica, replica.home);
  return std::move(graph_);
}

bool Replicas::isAtHome(const Region& tiles, int member) const {
  const TileMatrix& matrix = TileMatrix::of(tiles);
  const int home = matrix.homeOf(bandOf(tiles));
  // A card reaches small matrices in host memory fast enough.
  return home == member ||
         (home == TileMatrix::kHost && (!matrix.isLarge() || member == team_.deviceCount()));
}

Replicas::Replica* Replicas::replicaFor(const Region& tiles, int member) {
  if (isAtHome(tiles, member)) return nullptr;
  const TileMatrix& matrix = TileMatrix::of(tiles);
  Replica*& replica = present_[{tiles.grid, bandOf(tiles), member}];
  if (replica == nullptr)
    replica = &settle(matrix.blockRows(matrix.layout().band(bandOf(tiles))).region, member);
  replica->lastUse = clock_;
  return replica;
}

Replicas::Replica& Replicas::settle(const Region& band, int member) {
  const TileMatrix& matrix = TileMatrix::of(band);
  const Index values = matrix.layout().valuesIn(band.rows);
  const auto replicaAt = [&](const double* data, const Replica* formerTenant) -> Replica& {
    return all_.emplace_back(Replica{band,
                                     member,
                                     Relocation(matrix.blockRows(band.rows).view.data, values, data),
                                     {band.rows.size(), band.grid->columns},
                                     std::vector(band.rows.size() * band.columns.size(), State::stale),
                                     formerTenant});
  };
  if (!matrix.isLarge())
    return replicaAt(keptForGraph_.emplace_back(team_[member].allocate(values, Memory::device)).get(),
                     nullptr);
  const Index slot = vacateSlot(member);
  Replica*& tenant = tenants_[member][slot];
  tenant = &replicaAt(slots_.at(member, slot), tenant);
  return *tenant;
}

// The band that was used longest ago goes, rather than the one that is needed latest. That would be the one
// just used, and the transfer into its slot could not overlap with the work on it.
Index Replicas::vacateSlot(int member) {
  std::vector<Replica*>& tenants = tenants_[member];
  if (std::ssize(tenants) < slots_.count()) {
    tenants.push_back(nullptr);
    return std::ssize(tenants) - 1;
  }
  const auto leaving = std::ranges::min_element(tenants, {}, [this](const Replica* each) {
    return std::tuple(each->lastUse == clock_, each->writtenInGroup == group_, each->lastUse);
  });
  Replica& replica = **leaving;
  writeBack(replica, replica.home);
  present_.erase({replica.home.grid, bandOf(replica.home), member});
  return leaving - tenants.begin();
}

std::vector<Replicas::Replica*> Replicas::replicasOf(const Region& tiles) const {
  std::vector<Replica*> replicas;
  for (int member = 0; member < team_.deviceCount(); ++member) {
    if (const auto found = present_.find({tiles.grid, bandOf(tiles), member}); found != present_.end())
      replicas.push_back(found->second);
  }
  return replicas;
}

void Replicas::bringUpToDate(const Region& tiles, Replica* replica) {
  for (Replica* other : replicasOf(tiles)) {
    if (other != replica) writeBack(*other, tiles);
  }
  if (replica == nullptr) return;
  for (const Region& missing : replica->find(tiles, State::stale))
    transfer(*replica, missing, Route::inbound);
}

void Replicas::writeBack(Replica& replica, const Region& tiles) {
  for (const Region& changed : replica.find(tiles, State::dirty)) transfer(replica, changed, Route::outbound);
}

void Replicas::transfer(Replica& replica, const Region& tiles, Route route) {
  const Block home = TileMatrix::of(tiles).block(tiles.rows, tiles.columns);
  const View away = replica.relocation(home.view);
  const bool isInbound = route == Route::inbound;
  const Task task{isInbound ? Copy{home.view, away} : Copy{away, home.view},
                  home.traceRow,
                  tiles.columns.begin,
                  false,
                  tiles.rows.size(),
                  replica.member,
                  route};
  addWriter(task, tiles, isInbound ? &replica : nullptr,
            std::array{isInbound ? tiles : replica.regionOf(tiles)});
  replica.set(tiles, State::clean);
}

// Two tenants of a slot lay their tiles out differently, so all of the new one waits for all of the old.
void Replicas::addWriter(Task task, const Region& written, Replica* replica, std::span<const Region> read) {
  std::vector regions{replica != nullptr ? replica->regionOf(written) : written};
  if (const Replica* former = replica != nullptr ? std::exchange(replica->formerTenant, nullptr) : nullptr)
    regions = {former->regionOf(former->home), replica->regionOf(replica->home)};
  graph_.add(std::move(task), regions, read);
}

}  // namespace gpscope
