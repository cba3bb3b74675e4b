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

AuthorId Digger::author() const { return author_; }

Result<> Digger::place(const Capsule& body, WorldPos eye) {
    return world_->diggers.place(author_, body, eye);
}

Result<EditResult> Digger::use(const ToolRequest& request) {
    return world_->diggers.use(author_, request);
}

}  // namespace karst
