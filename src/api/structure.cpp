#include <karst/structure.hpp>
#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "core/checks.hpp"

namespace karst {
namespace {

using detail::WorldParts;

/// `use` gets the solver, which only the authority has.
template <class Use>
auto with_solver(const std::weak_ptr<WorldParts>& link, Use&& use) {
    return with_world(link, [&](WorldParts& world) -> decltype(use(world.structure)) {
        if (world.is_replica)
            return Error{ErrorCode::not_authority, "only the server knows the loads in rock"};
        return use(world.structure);
    });
}

}  // namespace

Structure World::structure() const { return Structure(parts_->self); }

Result<Load> Structure::load_at(WorldPos point) const {
    if (auto checked = detail::Checks().position("the point", point).result(); !checked)
        return checked.error();
    return with_solver(world_, [&](auto& solver) { return solver.load_at(point); });
}

Result<std::vector<Load>> Structure::loads_in(const Bounds& region) const {
    if (auto checked = detail::check(region); !checked) return checked.error();
    return with_solver(world_, [&](auto& solver) -> Result<std::vector<Load>> {
        return solver.loads().loads_in(region);
    });
}

Result<> Structure::survey(const Bounds& region) {
    if (auto checked = detail::check(region); !checked) return checked;
    return with_solver(world_, [&](auto& solver) { return solver.loads().survey(region); });
}

void Structure::finish_solving() {
    with_world(world_, [](WorldParts& world) { world.structure.finish(); });
}

bool Structure::is_solving() const {
    return with_world(world_, [](WorldParts& world) { return world.structure.is_solving(); });
}

}  // namespace karst
