#include <karst/digger.hpp>

#include <utility>

#include "api/world_parts.hpp"

namespace karst {

Digger::Digger(Digger&& other) noexcept
    : world_(std::exchange(other.world_, nullptr)), author_(other.author_) {}

Digger& Digger::operator=(Digger&& other) noexcept {
    Digger taken(std::move(other));
    std::swap(world_, taken.world_);
    std::swap(author_, taken.author_);
    return *this;
}

Digger::~Digger() {
    if (world_ != nullptr) world_->diggers.remove(author_);
}

AuthorId Digger::author() const {
    if (world_ != nullptr) world_->players.note_in_use(author_);
    return author_;
}

const DiggerDef& Digger::def() const { return world_->diggers.def(author_); }

Result<> Digger::set_def(const DiggerDef& def) { return world_->diggers.set_def(author_, def); }

double Digger::supply() const { return world_->diggers.supply(author_); }

Result<> Digger::set_supply(double supply) { return world_->diggers.set_supply(author_, supply); }

Result<> Digger::place(const Capsule& body, WorldPos eye) {
    return world_->diggers.place(author_, body, eye);
}

std::optional<Capsule> Digger::body() const {
    const auto& stance = world_->diggers.stance(author_);
    return stance ? std::optional(stance->body) : std::nullopt;
}

VolumeId Digger::interior() const { return world_->diggers.interior(author_); }

Result<EditResult> Digger::use(const ToolRequest& request) {
    return world_->as_authority([&] { return world_->diggers.use(author_, request); });
}

Result<Target> Digger::target(const ToolRequest& request) const {
    return world_->read([&] { return world_->diggers.target(author_, request); });
}

Result<> Digger::check(const PlayerAction& action) const {
    return world_->read([&] { return world_->diggers.check_action(author_, action); });
}

Result<> Digger::charge(const PlayerAction& action) {
    return world_->as_authority([&] { return world_->diggers.charge(author_, action); });
}

}  // namespace karst
