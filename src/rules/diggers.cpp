#include "rules/diggers.hpp"

#include "core/checks.hpp"
#include "rules/shapes.hpp"
#include "volume/queries.hpp"

namespace karst::detail {

Result<AuthorId> Diggers::add(const DiggerDef& def) {
    if (auto checked = Checks().length("reach", def.reach).result(); !checked)
        return checked.error();
    ++last_.value;
    players_[last_].def = def;
    return last_;
}

Result<> Diggers::place(AuthorId author, const Capsule& body, WorldPos eye) {
    if (auto checked = check_shape(body); !checked) return checked;
    if (auto checked = Checks().position("the eye", eye).result(); !checked) return checked;
    Player& player = players_.at(author);
    player.body = body;
    player.eye = eye;
    return {};
}

Result<EditResult> Diggers::use(AuthorId author, const ToolRequest& request) {
    const Player& player = players_.at(author);
    if (!player.body) return Error{ErrorCode::not_allowed, "the player has not been placed yet"};
    const auto hit = cast_world_ray(volumes_, {player.eye, request.aim, player.def.reach});
    if (!hit) return hit.error();
    if (!*hit) {
        return Error{ErrorCode::out_of_reach,
                     "there is no rock within " + text_of(player.def.reach) + " m that way"};
    }
    const VolumeState& volume = volumes_[(*hit)->volume];
    const Sphere sphere{(*hit)->point, std::max(1.0, band * volume.def().voxel_size)};
    if (request.tool == Tool::dig) return editor_.edit(Dig{{sphere}}, {volume.id()});

    std::vector<Capsule> bodies;
    for (const auto& other : players_) {
        if (other.second.body) bodies.push_back(*other.second.body);
    }
    const std::string& material =
        request.material.empty() ? volume.palette()[(*hit)->material].name : request.material;
    return editor_.edit(Build{{sphere}, material}, {volume.id()}, bodies);
}

}  // namespace karst::detail
