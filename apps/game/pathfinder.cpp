#include "game/pathfinder.hpp"

#include <algorithm>

#include "game/walker.hpp"

namespace karst::game {
namespace {

constexpr Agent walking_agent{player_body.radius, player_body.height, player_body.step_height,
                              player_body.max_slope};
constexpr int most_navigation_threads = 4;

NavigationDef def_for(const WalkableGround& land, int threads) {
    return {.agent = walking_agent,
            .ground = land.ground() != nullptr ? land.ground()->shared_mesh() : nullptr,
            .threads = std::min(threads, most_navigation_threads)};
}

}  // namespace

Result<Navigation*> Pathfinder::open(const WalkableGround& land) {
    if (navigation_) return &*navigation_;
    Result<Navigation> made = Navigation::create(def_for(land, threads_));
    if (!made) return made.error();
    return &navigation_.emplace(*std::move(made));
}

// A tile that fails is left empty, and the game goes on with no path across it.
void Pathfinder::update(const World& world) {
    if (navigation_) static_cast<void>(navigation_->update(world));
}

void Pathfinder::finish(const World& world) {
    if (navigation_) static_cast<void>(navigation_->finish(world));
}

Result<Path> Pathfinder::search(const WalkableGround& land, WorldPos from, WorldPos to,
                                double max_detour) {
    const Result<Navigation*> opened = open(land);
    return opened ? (*opened)->search(land.world(), from, to, max_detour) : opened.error();
}

Task<Path> Pathfinder::search_task(const WalkableGround& land, WorldPos from, WorldPos to,
                                   double max_detour) {
    return Navigation::search_task(def_for(land, 0), land.world(), from, to, max_detour);
}

}  // namespace karst::game
