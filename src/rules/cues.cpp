#include "rules/cues.hpp"

#include "field/sampling.hpp"
#include "rules/shapes.hpp"

namespace karst::detail {
namespace {

struct Contact {
    double distance;  ///< Metres from the shape's centre.
    Vec3 normal;
    MaterialId material;
};

/// Walks out from a point along the axes and the diagonals, to the first rock within the box.
std::optional<Contact> nearest_rock(const PinnedVoxels& voxels, Vec3 from, const VoxelBox& box) {
    const Frame& frame = voxels.volume().frame();
    VoxelCursor cursor(voxels);
    const VoxelPos start = voxel_at(from);
    const int reach = std::max({box.size().x, box.size().y, box.size().z});
    std::optional<VoxelPos> found;
    for (int n = 0; n < reach && !found; ++n) {
        VoxelBox{{-1, -1, -1}, {2, 2, 2}}.for_each([&](VoxelPos way) {
            const VoxelPos at = start + VoxelPos{way.x * n, way.y * n, way.z * n};
            if (!box.contains(at) || cursor.chunk_at(at).distance[index_in_chunk(at)] >= 0) return;
            if (!found || length(centre_of(at) - from) < length(centre_of(*found) - from))
                found = at;
        });
    }
    if (!found) return {};
    const bool at_surface = cursor.cell(Cell::around(from)).has_rock();
    const Vec3 point =
        at_surface ? from : (centre_of(*found) + normalized(from - centre_of(*found)) / 2);
    const Cell cell = cursor.cell(Cell::around(point));
    return Contact{length(point - from) * frame.voxel_size(),
                   frame.transform().rotation * cell.normal_at(point), cell.material_at(point)};
}

Cue::Kind kind_of(const Edit& edit) {
    if (std::holds_alternative<Explosion>(edit)) return Cue::Kind::blast;
    return may_add_rock(edit) ? Cue::Kind::build : Cue::Kind::dig;
}

/// Where the shape can change voxels. The stamps of one edit share a box.
VoxelBox box_of(const Shape& shape, const VoxelEdit& edit, const Frame& frame) {
    if (const std::optional<Solid> solid = to_solid(shape, frame)) return solid->box();
    VoxelBox box;
    for (const PlacedModel& model : edit.models) box = box | model.box();
    return box;
}

Result<std::optional<Cue>> cue_of(Cue cue, const Shape& shape, std::span<const ResolvedEdit> edits,
                                  const VolumeSet& volumes) {
    std::optional<Contact> nearest;
    for (const auto& [id, edit, reads_neighbours] : edits) {
        const VolumeState& volume = volumes[id];
        const VoxelBox box = box_of(shape, edit, volume.frame());
        if ((box & volume.extent()).empty()) continue;
        const Vec3 from = volume.frame().to_voxels(cue.place);
        const PinnedVoxels voxels(volume);
        for (const VoxelBox& read : {box.grown(1), VoxelBox::of(voxel_at(from)).grown(1)}) {
            if (auto pinned = voxels.pin(read); !pinned) return pinned.error();
        }
        const auto contact = nearest_rock(voxels, from, box.grown(-1));
        if (nearest && (!contact || contact->distance >= nearest->distance)) continue;
        nearest = contact;
        cue.volume = id;
        const auto* add = std::get_if<Add>(&edit.operation);
        cue.material = add != nullptr ? add->material : contact ? contact->material : MaterialId{};
    }
    if (cue.kind != Cue::Kind::blast && !cue.material) return std::optional<Cue>();
    cue.normal = nearest && nearest->normal != Vec3{} ? nearest->normal : Vec3{.y = 1};
    return std::optional(cue);
}

/// Whether the balls around them meet.
bool are_close(const Shape& a, const Shape& b) {
    return !std::holds_alternative<Stamp>(a) && !std::holds_alternative<Stamp>(b) &&
           length(centre_of(a) - centre_of(b)) < radius_of(a) + radius_of(b);
}

}  // namespace

Result<std::vector<Cue>> cues_of(const Edit& edit, AuthorId author,
                                 std::span<const ResolvedEdit> edits, const VolumeSet& volumes) {
    std::vector<Cue> cues;
    if (std::holds_alternative<Paint>(edit)) return cues;
    std::vector<Shape> cued;
    for (const Shape& shape : shapes_of(edit)) {
        // One blow of a player's tool may have several shapes, as a tunnel does.
        const auto is_part_of = [&](const Shape& other) { return are_close(shape, other); };
        if (author && std::ranges::any_of(cued, is_part_of)) continue;
        const Cue blank{.kind = kind_of(edit), .author = author, .place = centre_of(shape)};
        const auto cue = cue_of(blank, shape, edits, volumes);
        if (!cue) return cue.error();
        if (!*cue) continue;
        cues.push_back(**cue);
        cued.push_back(shape);
    }
    return cues;
}

}  // namespace karst::detail
