#include "edit/paste.hpp"

#include <utility>

#include "edit/hardness.hpp"
#include "edit/paste_source.hpp"
#include "field/channels.hpp"
#include "field/shares.hpp"

namespace karst::detail {
namespace {

/// The distance of a voxel whose own side of the box has `own`, where the other side has `other`.
/// A wall stands at the box only where those differ, so ground that runs on shows no seam. The
/// voxel stays rock or air as `own` says.
Steps across_wall(Steps own, Steps other, Steps to_box) {
    const auto outward = static_cast<Steps>(to_box < 0 ? ~to_box : to_box);
    return std::clamp(own, std::min(static_cast<Steps>(~outward), other), std::max(outward, other));
}

Shares shares_at(const PasteSource::Origin& rock) {
    return shares_of(rock.chunk->material[rock.index], rock.chunk->blend_at(rock.index));
}

/// In the volume's ids. Bedrock takes another's id, so two of them may become one.
Shares pasted_shares(const PasteSource::Origin& rock, const Palette& palette) {
    Shares shares = shares_at(rock);
    for (MaterialShare& share : shares) share.material = rock.placed->ids[share.material];
    if (shares[1].weight == 0) return shares;
    for (std::size_t n = 1; n < shares.size(); ++n) {
        MaterialShare& same =
            *std::ranges::find(shares, shares[n].material, &MaterialShare::material);
        if (&same != &shares[n]) same.weight += std::exchange(shares[n], {}).weight;
    }
    const std::uint8_t own = shares[0].material;
    std::ranges::sort(shares, {}, [&](const MaterialShare& share) {
        return std::tuple(-share.weight, share.material != own, palette.rank(share.material));
    });
    return shares;
}

void set_rock(const PasteSource::Origin& rock, const Palette& palette, std::size_t i, Chunk& to) {
    const Shares shares = pasted_shares(rock, palette);
    to.material[i] = shares[0].material;
    const Blend blend = blend_of(shares);
    if (blend != to.blend_at(i)) {
        to.blend.resize(chunk_voxels);
        to.blend[i] = blend;
    }
    const int wear =
        std::min<int>(rock.chunk->wear_at(rock.index), palette.hardness(to.material[i]) - 1);
    if (wear == to.wear_at(i)) return;
    to.wear.resize(chunk_voxels);
    to.wear[i] = static_cast<std::uint8_t>(wear);
}

void set_distance(Steps distance, std::size_t i, Chunk& to) {
    if (distance == to.distance[i]) return;
    if (distance >= 0) copy_voxel(*uniform_chunk(0), i, to);
    if (!to.sculpted.empty()) to.sculpted[i] = 0;
    to.distance[i] = distance;
}

}  // namespace

Paster::Paster(const Replace& replace, const Field& field, const Palette& palette,
               std::span<const ChunkPart> parts)
    : replace_(replace), field_(field), palette_(palette) {
    if (!palette.has_bedrock()) return;
    VoxelSet bedrock;
    for (const ChunkPart& part : parts)
        bedrock.add(part.position, bedrock_in(*field.chunk(part.position), palette));
    near_bedrock_ = bedrock.grown(band);
}

ChangedChunk Paster::paste(ChunkPos position, const ChunkShape& box,
                           const ChunkShape& bodies) const {
    const PasteSource source(*replace_.source, voxels_of(position));
    const PastePart part = replace_.part;
    ChunkRef before = share_if_uniform(field_.chunk(position));
    const bool is_air = source.uniform() && source.uniform()->distance == deep_air;
    if (is_air && (part == PastePart::rock || before == uniform_chunk(0))) return {};

    const ChunkShape room = room_for(replace_, field_.base(), position);
    const ChunkBits& near_bedrock = near_bedrock_[position];
    auto after = std::make_shared<Chunk>(*before);
    for (std::size_t i = 0; i < chunk_voxels; ++i) {
        const Steps old = before->distance[i];
        if (box[i] == deep_air || palette_.is_bedrock(before->material[i])) continue;
        const PasteSource::Value copied = source.at(voxels_of(position).min + offset_in_chunk(i));
        const Steps allowed =
            std::max({copied.distance, room[i], std::min(old, static_cast<Steps>(~bodies[i]))});
        const Steps wanted = part == PastePart::all    ? allowed
                             : part == PastePart::rock ? std::min(old, allowed)
                                                       : std::max(old, copied.distance);
        const bool is_inside = box[i] < 0;
        Steps distance =
            is_inside ? across_wall(wanted, old, box[i]) : across_wall(old, wanted, box[i]);
        // The air's distances place the surface of bedrock too.
        if (old >= 0 && near_bedrock.has(i)) distance = std::min(distance, old);
        set_distance(distance, i, *after);
        if (is_inside && distance < 0 && (part == PastePart::all || old >= 0))
            set_rock(copied.rock, palette_, i, *after);
    }
    drop_unused_channels(*after);
    keep_fixed(position, field_, *before, *after);
    return ChangedChunk::between(position, std::move(before), share_if_uniform(std::move(after)));
}

ChunkShape room_for(const Replace& replace, const Base& base, ChunkPos position) {
    ChunkShape room = shape_of(replace.taken, voxels_of(position));
    for (Steps& steps : room) steps = static_cast<Steps>(~steps);
    base.clip(voxels_of(position), room.data());
    return room;
}

bool may_lack_material(const Replace& replace) {
    return replace.part != PastePart::air &&
           std::ranges::any_of(replace.source->layers, [](const PlacedLayer& placed) {
               const auto ids =
                   std::span(placed.ids).subspan(1, placed.layer->palette->materials().size());
               return std::ranges::count(ids, 0) > 0;
           });
}

std::string_view lacking_material(const Replace& replace, ChunkPos position,
                                  const ChunkBits& voxels) {
    const PasteSource source(*replace.source, voxels_of(position));
    std::string_view name;
    voxels.for_each([&](std::size_t i) {
        if (!name.empty()) return;
        const auto [distance, rock] = source.at(voxels_of(position).min + offset_in_chunk(i));
        if (distance >= 0) return;
        for (const MaterialShare& share : shares_at(rock)) {
            if (share.weight > 0 && rock.placed->ids[share.material] == 0)
                name = (*rock.placed->layer->palette)[{share.material}].name;
        }
    });
    return name;
}

}  // namespace karst::detail
