#include <karst/digger.hpp>

#include <utility>

#include "api/world_parts.hpp"

namespace karst {

using detail::WorldParts;

Digger::Digger(Digger&& other) noexcept = default;

Digger& Digger::operator=(Digger&& other) noexcept {
    Digger taken(std::move(other));
    std::swap(world_, taken.world_);
    std::swap(author_, taken.author_);
    return *this;
}

Digger::~Digger() {
    if (const auto world = world_.lock()) world->diggers.remove(author_);
}

AuthorId Digger::author() const {
    if (const auto world = world_.lock()) world->players.note_in_use(author_);
    return author_;
}

const DiggerDef& Digger::def() const {
    static const DiggerDef none;
    const auto world = world_.lock();
    return world ? world->diggers.def(author_) : none;
}

Result<> Digger::set_def(const DiggerDef& def) {
    return with_world(world_,
                      [&](WorldParts& world) { return world.diggers.set_def(author_, def); });
}

double Digger::supply() const {
    return with_world(world_, [&](WorldParts& world) { return world.diggers.supply(author_); });
}

Result<> Digger::set_supply(double supply) {
    return with_world(world_,
                      [&](WorldParts& world) { return world.diggers.set_supply(author_, supply); });
}

Result<> Digger::place(const Capsule& body, WorldPos eye) {
    return with_world(world_, [&](WorldParts& world) {
        Result<> placed = world.diggers.place(author_, body, eye);
        if (placed) world.water.survey(eye);
        return placed;
    });
}

std::optional<Capsule> Digger::body() const {
    return with_world(world_, [&](WorldParts& world) {
        const auto& stance = world.diggers.stance(author_);
        return stance ? std::optional(stance->body) : std::nullopt;
    });
}

VolumeId Digger::interior() const {
    return with_world(world_, [&](WorldParts& world) { return world.diggers.interior(author_); });
}

Result<EditResult> Digger::use(const ToolRequest& request) {
    return with_authority(world_,
                          [&](WorldParts& world) { return world.diggers.use(author_, request); });
}

Result<Target> Digger::target(const ToolRequest& request) const {
    return with_world(world_,
                      [&](WorldParts& world) { return world.diggers.target(author_, request); });
}

Result<> Digger::check(const PlayerAction& action) const {
    return with_world(
        world_, [&](WorldParts& world) { return world.diggers.check_action(author_, action); });
}

Result<> Digger::charge(const PlayerAction& action) {
    return with_authority(world_,
                          [&](WorldParts& world) { return world.diggers.charge(author_, action); });
}

}  // namespace karst
