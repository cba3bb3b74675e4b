#include "rules/pastes.hpp"

#include <utility>

#include "core/bounds.hpp"
#include "core/checks.hpp"
#include "edit/hardness.hpp"
#include "edit/paste.hpp"
#include "edit/paste_source.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

Vec3 mirrored(Vec3 v, const Paste& paste) {
    return {paste.mirror_x ? -v.x : v.x, paste.mirror_y ? -v.y : v.y, paste.mirror_z ? -v.z : v.z};
}

Affine to_copy(const Paste& paste, const Frame& frame) {
    const Rotation back = unit(paste.rotation).inverse();
    const auto axis = [&](Vec3 way) {
        return mirrored(back * (frame.transform().rotation * way), paste) * frame.voxel_size();
    };
    Affine map{axis({.x = 1}), axis({.y = 1}), axis({.z = 1})};
    map.origin = -map.of_offset(frame.to_voxels(paste.centre));
    return map;
}

bool is_in_its_place(const RegionLayer& layer, const Paste& paste, const VolumeView& volume) {
    constexpr double turn = 1e-9;
    constexpr double shift = 1e-5;
    if (volume.name() != layer.volume) return false;
    const Affine there = to_copy(paste, volume.frame());
    const Affine back = layer.from_copy();
    return length(back.of_offset(there.x) - Vec3{.x = 1}) < turn &&
           length(back.of_offset(there.y) - Vec3{.y = 1}) < turn &&
           length(back.of_offset(there.z) - Vec3{.z = 1}) < turn &&
           length(volume.frame().to_voxels(paste.centre) - layer.centre) < shift;
}

/// What takes the place of bedrock, which no edit places. None if the volume has only bedrock.
MaterialId stand_in_for_bedrock(const VolumeState& volume) {
    const Palette& palette = volume.palette();
    const MaterialId fill = palette.find(volume.def().fill);
    if (fill && !palette.is_bedrock(fill.value)) return fill;
    for (const MaterialDef& material : palette.materials()) {
        if (material.hardness != 0) return palette.find(material.name);
    }
    return {};
}

PlacedLayer place_layer(const RegionLayer& layer, const VolumeState& volume, bool is_restored) {
    PlacedLayer placed{&layer, is_restored};
    std::size_t index = 0;
    for (const MaterialDef& material : layer.palette->materials()) {
        const MaterialId id = volume.palette().find(material.name);
        const bool is_bedrock = id ? volume.palette().is_bedrock(id.value) : material.hardness == 0;
        placed.ids[++index] = (is_bedrock ? stand_in_for_bedrock(volume) : id).value;
    }
    return placed;
}

}  // namespace

Box box_of(const Paste& paste) { return {paste.centre, paste.copy.size(), unit(paste.rotation)}; }

Paste snapped(Paste paste, std::span<const VolumeState* const> touched) {
    const std::vector<RegionLayer>& layers = RegionVoxels::of(paste.copy)->layers;
    if (!std::exchange(paste.snaps, false) || layers.empty() || touched.empty()) return paste;
    const Frame& frame = std::ranges::max(touched, [](const auto* a, const auto* b) {
                             return precedes(*a, *b);
                         })->frame();
    // Half-way cases go up, whichever way they were rounded.
    const auto nearest_corner = [](Vec3 point) {
        return corner_of(voxel_at(point + Vec3{1, 1, 1} * (0.5 + 1e-6)));
    };
    const RegionLayer& layer = layers.back();
    const Vec3 corner =
        layer.rotation * (nearest_corner(layer.centre) - layer.centre) * layer.voxel_size;
    const WorldPos lands = paste.centre + unit(paste.rotation) * mirrored(corner, paste);
    paste.centre = paste.centre + (frame.to_world(nearest_corner(frame.to_voxels(lands))) - lands);
    return paste;
}

bool restores(const Paste& paste, const VolumeSet& volumes) {
    const auto around = volumes.around(bounds_around(paste.centre, length(paste.copy.size()) / 2));
    return std::ranges::all_of(RegionVoxels::of(paste.copy)->layers, [&](const RegionLayer& layer) {
        return std::ranges::any_of(
            around, [&](const auto* volume) { return is_in_its_place(layer, paste, *volume); });
    });
}

Replace to_replace(const Paste& paste, const VolumeState& volume, bool is_restoring) {
    PlacedRegion placed{RegionVoxels::of(paste.copy), to_copy(paste, volume.frame()),
                        volume.frame().voxel_size()};
    for (const RegionLayer& layer : placed.region->layers) {
        if (!is_restoring || layer.volume == volume.name())
            placed.layers.push_back(place_layer(layer, volume, is_restoring));
    }
    return {std::make_shared<const PlacedRegion>(std::move(placed)), paste.part};
}

Result<> check_pasted_materials(const VoxelEdit& edit, const VolumeState& volume) {
    const auto& replace = std::get<Replace>(edit.operation);
    if (!may_lack_material(replace)) return {};
    for (const auto& [position, part] : shape_parts(edit, volume.extent())) {
        ChunkBits voxels = ChunkBits::of_signs(shape_of(edit.solids, voxels_of(position))) &
                           ChunkBits::of_signs(room_for(replace, volume.base(), position));
        const Result<ChunkRef> chunk = volume.chunk(position);
        if (!chunk) return chunk.error();
        voxels = voxels - (replace.part == PastePart::rock ? ChunkBits::of_signs((*chunk)->distance)
                                                           : bedrock_in(**chunk, volume.palette()));
        const std::string_view name = lacking_material(replace, position, voxels);
        if (name.empty()) continue;
        const std::string subject = "cannot paste into volume " + in_quotes(volume.name());
        if (const auto id = volume.palette().require(name); !id) return within(subject, id.error());
        return Error{ErrorCode::not_allowed,
                     subject + ": it has only bedrock, which no edit places"};
    }
    return {};
}

}  // namespace karst::detail
