// The part of Diggers that takes players in and out of interiors.

#include <set>

#include "rules/diggers.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

Error only_its_owner() { return {ErrorCode::not_allowed, "only its owner changes this interior"}; }

}  // namespace

void Diggers::unload_idle_interiors() {
    if (interiors_.types().empty()) return;
    std::set<std::string_view> present;
    std::set<VolumeId> occupied;
    for (const auto& [author, player] : players_) {
        present.insert(player.owner);
        occupied.insert(player.interior);
    }
    interiors_.unload_unless([&](VolumeId id, const Interiors::Home& home) {
        return occupied.contains(id) || present.contains(home.owner);
    });
}

Result<> Diggers::keep_own(const Player& player, PlannedEdit& plan) const {
    const std::size_t before = plan.edits.size();
    for (std::size_t i = before; i-- > 0;) {
        if (!interiors_.may_edit(plan.edits[i].volume, player.owner)) plan.drop(i);
    }
    return before > 0 && plan.edits.empty() ? only_its_owner() : Result<>{};
}

Result<> Diggers::check_own(const Player& player, VolumeId volume) const {
    return interiors_.may_edit(volume, player.owner) ? Result<>{} : only_its_owner();
}

Result<EditResult> Diggers::enter(AuthorId author, const ToolRequest& request) {
    Player& player = players_.at(author);
    if (!player.stance) return Error{ErrorCode::not_allowed, "the player has not been placed yet"};
    if (player.interior)
        return Error{ErrorCode::not_allowed,
                     "the player is in an interior, and must leave that first"};
    const VolumeId newest = volumes_.all().empty() ? VolumeId{} : volumes_.all().back().id();
    const Result<VolumeId> interior = interiors_.open(request, player.owner, player.def);
    const Result<PlayerPose> inside =
        interior ? make_room(*interior, *player.stance) : interior.error();
    if (!inside) {
        if (inside.error().code != ErrorCode::not_loaded)
            interiors_.unload_unless([&](VolumeId id, const auto&) { return id <= newest; });
        return inside.error();
    }
    player.outside = *player.stance;
    teleport(author, *inside, *interior, true);
    return EditResult{};
}

Result<PlayerPose> Diggers::make_room(VolumeId interior, const PlayerPose& outside) {
    const auto& [body, eye] = outside;
    const Result<Vec3> way = interiors_.way_in(interior, body);
    if (!way) return way.error();
    const PlayerPose inside{{body.from + *way, body.to + *way, body.radius}, eye + *way};
    const auto overlap = overlap_world(volumes_.finder(), inside.body, {{interior}});
    if (!overlap && is_unread(overlap.error())) return overlap.error();
    if (!overlap || !*overlap) return inside;

    // A cavity that has been built full must still have room for one more.
    Capsule room = inside.body;
    room.radius += volumes_[interior].def().voxel_size;
    if (auto dug = editor_.edit(Dig{{room}, UINT8_MAX}, interior, false); !dug) return dug.error();
    return inside;
}

Result<EditResult> Diggers::leave(AuthorId author) {
    const Player& player = players_.at(author);
    if (!player.interior) return Error{ErrorCode::not_allowed, "the player is in no interior"};
    interiors_.note_exit(player.interior, player.owner);
    teleport(author, player.outside, player.interior, false);
    return EditResult{};
}

void Diggers::teleport(AuthorId author, const PlayerPose& to, VolumeId interior, bool enters) {
    Player& player = players_.at(author);
    player.stance = to;
    player.interior = enters ? interior : VolumeId{};
    editor_.characters().place(author, to.body);
    events_.gathering().teleports.push_back({author, interior, enters, to.body});
}

void Diggers::send_out_of(VolumeId interior) {
    for (const auto& [author, player] : players_) {
        if (player.interior == interior) teleport(author, player.outside, interior, false);
    }
}

}  // namespace karst::detail
