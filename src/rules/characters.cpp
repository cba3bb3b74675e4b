#include "rules/characters.hpp"

#include "edit/combine.hpp"
#include "edit/request_checks.hpp"
#include "rules/shapes.hpp"

namespace karst::detail {
namespace {

// Rock reaches as far around a voxel as the voxel is deep, so the two distances add up to the gap.
bool closes_on(const ChangedChunk& change, const Solid& body) {
    constexpr int tolerance = steps_per_voxel / 8;
    if ((body.box() & change.box).empty()) return false;
    const ChunkShape to_body = shape_of({&body, 1}, voxels_of(change.position));
    const Chunk& before = *change.before;
    const Chunk& after = *change.after;
    return ChunkBits::where([&](std::size_t i) {
               const bool closes = before.distance[i] >= 0 && after.distance[i] < 0;
               return closes && to_body[i] + after.distance[i] < -tolerance;
           })
        .any();
}

}  // namespace

Result<> Characters::set_others(std::span<const Capsule> bodies) {
    for (const Capsule& body : bodies) {
        if (auto checked = check(body); !checked) return checked;
    }
    others_.assign(bodies.begin(), bodies.end());
    return {};
}

std::vector<Capsule> Characters::all() const {
    std::vector<Capsule> bodies = others_;
    for (const auto& player : players_) bodies.push_back(player.second);
    return bodies;
}

bool Characters::are_in_the_way(const UndoStep& change, const VolumeSet& volumes) const {
    for (const auto& [volume, record] : change.records()) {
        for (const Capsule& capsule : all()) {
            const Solid body = *to_solid(capsule, volumes[volume].frame());
            const auto closes = [&](const ChangedChunk& chunk) { return closes_on(chunk, body); };
            if (std::ranges::any_of(record, closes)) return true;
        }
    }
    return false;
}

}  // namespace karst::detail
