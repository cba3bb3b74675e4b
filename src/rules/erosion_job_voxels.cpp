// The part of ErosionJob that reads and writes voxels.

#include "edit/hardness.hpp"
#include "erosion/column_voxels.hpp"
#include "field/channels.hpp"
#include "persist/edits_codec.hpp"
#include "rules/erosion_job.hpp"

namespace karst::detail {
namespace {

template <class Visit>
void for_each_column(const VoxelBox& box, Visit&& visit) {
    for (std::int32_t z = box.min.z; z < box.max.z; ++z) {
        for (std::int32_t x = box.min.x; x < box.max.x; ++x) visit(x, z);
    }
}

VoxelBox with_layers(VoxelBox box, std::int32_t first, std::int32_t end) {
    box.min.y = first;
    box.max.y = end;
    return box;
}

/// Gives the rock of a column that has moved its materials, and the air none.
void cover_column(const VoxelColumn& column, const ColumnChange& change, const ColumnCover& cover,
                  const Palette& palette, const GridView& voxels) {
    const std::size_t top = column.index(std::max(column.from(change.before.height) - 1, 0));
    const Blend paint = voxels.blend->empty() ? Blend{} : (*voxels.blend)[top];
    const bool has_paint = voxels.material[top] == change.top && cover.sediment == 0;
    for (int n = column.from(change.lowest()), end = column.from(change.highest()); n < end; ++n) {
        const std::size_t i = column.index(n);
        const std::uint8_t material =
            voxels.distance[i] < 0
                ? material_after(change, cover, palette, column.height(n), voxels.material[i])
                : std::uint8_t{0};
        // Soft paint goes up and down with the surface.
        const bool is_skin =
            has_paint && material == change.top && column.height(n) > change.after.covered;
        if (material != voxels.material[i] || (is_skin && paint != Blend{}))
            voxels.paint(i, material, is_skin ? paint : Blend{});
    }
}

}  // namespace

VoxelColumn ErosionJob::column_at(std::int32_t x, std::int32_t z) const {
    const VoxelBox& box = grid_.box();
    return {box.index({x, box.min.y, z}), box.size().x, box.size().y,
            static_cast<float>(box.min.y) + 0.5F + tilt_at(x, z)};
}

Result<> ErosionJob::read(const VoxelBox& box) {
    const Result<PinnedVoxels> voxels = volume_->pin(box);
    if (!voxels) return voxels.error();
    grid_.reset(box);
    chunks_.clear();
    chunks_of(box).for_each([&](ChunkPos at) {
        grid_.view().copy_from(at, *chunks_.emplace_back(voxels->chunk(at)));
        grid_.copy_blend_from(at, *chunks_.back());
    });
    return {};
}

std::int32_t ErosionJob::highest_rock(const PinnedVoxels& voxels, VoxelBox box) const {
    while (box.size().y > chunk_side / 2) {
        const std::int32_t middle = box.min.y + box.size().y / 2;
        const VoxelBox upper = with_layers(box, middle, box.max.y);
        if (voxels.side(upper) != Side::air) {
            if (const std::int32_t found = highest_rock(voxels, upper); found >= middle)
                return found;
        }
        box.max.y = middle;
    }
    return voxels.side(box) == Side::air ? box.min.y - 1 : box.max.y - 1;
}

Result<> ErosionJob::find_tops(const VoxelBox& columns) {
    const PinnedVoxels voxels(*volume_);
    int missing = columns.size().x * columns.size().z;
    for (std::int32_t end = highest_rock(voxels, columns) + 1;
         end > columns.min.y && missing > 0;) {
        const std::int32_t first = (end - 1) >> chunk_shift << chunk_shift;
        if (auto done = read(with_layers(columns, first, end + 1)); !done) return done;
        for_each_column(columns, [&](std::int32_t x, std::int32_t z) {
            if (field_.has(index_of(x, z))) return;
            const float height = top_of(column_at(x, z), grid_.distance());
            if (!(height < far_height)) return;
            field_.height[index_of(x, z)] = height;
            --missing;
        });
        end = first;
    }
    // A failed read of the index shows at the next pin.
    return voxels.pin(VoxelBox::of(columns.min));
}

bool ErosionJob::must_stay(VoxelPos top, std::size_t i) const {
    const WorldPos point = volume_->frame().to_world(centre_of(top));
    if (region_ && (point.x < region_->min.x || point.x > region_->max.x ||
                    point.z < region_->min.z || point.z > region_->max.z))
        return true;
    return std::ranges::any_of(neighbours_, [&](const Neighbour& other) {
        const double near = 1 + volume_->frame().voxel_size() / other.frame.voxel_size();
        return field_.is_at_edge(i) && distance_to(other.room, other.frame.to_voxels(point)) < near;
    });
}

Result<> ErosionJob::look_under(const VoxelBox& columns) {
    VoxelBox box;
    for_each_column(columns, [&](std::int32_t x, std::int32_t z) {
        const std::size_t i = index_of(x, z);
        if (!field_.has(i)) return;
        box = box | with_layers(columns, layer_at(top_.reach(i), x, z),
                                layer_at(field_.height[i], x, z) + 2);
    });
    box = box & volume_->extent();
    if (box.empty()) return {};
    if (auto done = read(box); !done) return done;
    const PinnedVoxels voxels(*volume_);
    std::vector<ChunkBits> fixed;
    chunks_of(box).for_each([&](ChunkPos at) { fixed.push_back(fixed_in(at, voxels)); });
    for_each_column(columns, [&](std::int32_t x, std::int32_t z) {
        const std::size_t i = index_of(x, z);
        if (!field_.has(i)) return;
        top_.look_under(i, column_at(x, z), grid_.distance(), grid_.material(), volume_->palette());
        const VoxelPos top{
            x, std::clamp(layer_at(field_.height[i], x, z), box.min.y, box.max.y - 1), z};
        if (fixed[chunks_of(box).index(chunk_of(top))].has(index_in_chunk(top)) ||
            must_stay(top, i))
            top_.pin(i);
    });
    return {};
}

std::optional<std::array<std::int32_t, 2>> ErosionJob::ground_near(std::int32_t x,
                                                                   std::int32_t z) const {
    const auto has_ground = [&](std::int32_t at_x, std::int32_t at_z) {
        return area_.contains(VoxelPos{at_x, area_.min.y, at_z}) &&
               field_.has(index_of(at_x, at_z));
    };
    if (has_ground(x, z)) return std::array{x, z};
    if (!volume_->base().room_at({x, area_.min.y, z}).contains(VoxelPos{x, area_.min.y, z})) {
        for (int far = 1; far <= band; ++far) {
            for (const ColumnStep& step : column_steps) {
                const std::array near{x + step.x * far, z + step.z * far};
                if ((far == 1 || step.length < 2) && has_ground(near[0], near[1])) return near;
            }
        }
    }
    return {};
}

Result<> ErosionJob::write(const VoxelBox& columns) {
    struct Moved {
        std::int32_t x, z;
        ColumnChange change;
        float shift;  ///< From its own heights to those of the column whose change it takes.
    };
    std::vector<Moved> moved;
    VoxelBox box;
    for_each_column(columns, [&](std::int32_t x, std::int32_t z) {
        const auto ground = ground_near(x, z);
        if (!ground) return;
        const auto [from_x, from_z] = *ground;
        const ColumnChange change = top_.change_at(index_of(from_x, from_z));
        if (change.share == 0) return;
        moved.push_back({x, z, change, tilt_at(from_x, from_z) - tilt_at(x, z)});
        box = box | with_layers(columns, layer_at(change.lowest(), from_x, from_z) - 1,
                                layer_at(change.highest(), from_x, from_z) + 1);
    });
    box = voxels_of(chunks_of(box & volume_->extent()));
    if (box.empty()) return {};
    if (auto done = read(box); !done) return done;

    const Base& base = volume_->base();
    const GridView voxels = grid_.view_with_blend();
    std::vector<Steps> least(voxels.size() + GridView::slack, deep_rock);
    base.clip(box, least.data());
    for (const auto& [x, z, change, shift] : moved) {
        VoxelColumn column = column_at(x, z);
        column.bottom += shift;
        move_column(column, change, 0.5F, least.data(), voxels.distance, voxels.distance);
        // Less than this is a film, which would speckle the ground with sediment.
        const bool is_buried = change.after.height - change.before.height > 0.4F;
        const ColumnCover cover{surface_material_after(change, base, volume_->palette(),
                                                       {x, layer_at(change.before.height, x, z), z},
                                                       {x, layer_at(change.after.height, x, z), z}),
                                is_buried ? sediment_ : std::uint8_t{0}};
        cover_column(column, change, cover, volume_->palette(), voxels);
    }
    keep_changes();
    if (std::ssize(changes_) <= VolumeEdits::max_chunks) return {};
    return Error{ErrorCode::too_large, "the erosion changes over " +
                                           std::to_string(VolumeEdits::max_chunks) +
                                           " chunks; give a smaller region"};
}

void ErosionJob::keep_changes() {
    const PinnedVoxels field(*volume_);
    const VoxelBox box = grid_.box();
    chunks_of(box).for_each([&](ChunkPos at) {
        const ChunkRef& before = chunks_[chunks_of(box).index(at)];
        auto after = make_blank_chunk();
        std::vector<Blend> blend(grid_.blend() != nullptr ? chunk_voxels : 0);
        const VoxelBox part = voxels_of(at);
        // The grid is one chunk wide, so each slice of a chunk is one run of it.
        constexpr std::size_t slice = std::size_t{chunk_side} * chunk_side;
        for (int z = 0; z < chunk_side; ++z) {
            const std::size_t from = box.index(part.min + VoxelPos{0, 0, z});
            std::copy_n(grid_.distance() + from, slice, &after->distance[z * slice]);
            std::copy_n(grid_.material() + from, slice, &after->material[z * slice]);
            if (!blend.empty()) std::copy_n(grid_.blend() + from, slice, &blend[z * slice]);
        }
        carry_channels(*before, *after);
        after->blend = std::move(blend);
        drop_unused_channels(*after);
        if (*after == *before) return;
        mark_sculpted(*volume_->base_chunk(at), *before, *after);
        keep_fixed(at, field, *before, *after);
        ChangedChunk change =
            ChangedChunk::between(at, share_if_uniform(before), share_if_uniform(std::move(after)));
        if (!change.box.empty()) changes_.push_back(std::move(change));
    });
}

}  // namespace karst::detail
