#include "edit/apply.hpp"

#include "core/parallel_for.hpp"
#include "edit/combine.hpp"
#include "edit/draft.hpp"
#include "edit/hardness.hpp"
#include "edit/lowest_layer.hpp"
#include "edit/paint.hpp"
#include "edit/paste.hpp"
#include "edit/sculpt.hpp"
#include "field/channels.hpp"

namespace karst::detail {
namespace {

class Applier {
public:
    Applier(const VoxelEdit& edit, const Field& field, const Palette& palette, JobSystem* workers,
            const GroundAround* around)
        : edit_(edit),
          field_(field),
          palette_(palette),
          workers_(workers),
          around_(around),
          parts_(shape_parts(edit, field.extent())) {}

    ChunkChanges operator()(const Remove& remove) const {
        Resistance resistance(palette_, remove.power);
        if (!palette_.yields_to(remove.power))
            resistance.survey(field_, parts_, [&](ChunkPos at) { return shape_in(at); });
        ChunkChanges changes = change_each([&](ChunkPos at) { return cut(at, resistance); });
        if (remove.smoothing.radius == 0) return changes;
        Draft draft(field_, std::move(changes));
        smooth_dig(remove.smoothing, edit_.solids, palette_, draft, around_);
        return std::move(draft).finish();
    }

    ChunkChanges operator()(const Add& add) const {
        return change_each([&](ChunkPos at) {
            ChunkShape shape = shape_in(at);
            clip(shape, voxels_of(at));
            return combined(at, field_.chunk(at), shape, add.material, nullptr);
        });
    }

    ChunkChanges operator()(const Repaint& repaint) const {
        return change_each([&](ChunkPos at) -> ChangedChunk {
            ChunkRef before = field_.chunk(at);
            if (is_air(*before)) return {};
            auto after = std::make_shared<Chunk>(*before);
            paint(repaint, shape_in(at), field_.base(), palette_, at, *after);
            keep_fixed(at, field_, *before, *after);
            return ChangedChunk::between(at, std::move(before), std::move(after));
        });
    }

    ChunkChanges operator()(const Stroke& stroke) const {
        Draft draft(field_);
        sculpt(stroke, palette_, edit_.clips, draft, around_);
        return std::move(draft).finish();
    }

    ChunkChanges operator()(const Replace& replace) const {
        const Paster paster(replace, field_, palette_, parts_);
        return change_each([&](ChunkPos at) {
            return paster.paste(at, shape_in(at), shape_of(edit_.clips, voxels_of(at)));
        });
    }

private:
    static bool is_air(const Chunk& chunk) { return chunk.material[0] == 0 && is_uniform(chunk); }

    /// `change` gives an empty box for a chunk that stays as it is.
    template <class Change>
    ChunkChanges change_each(Change&& change) const {
        ChunkChanges changes(parts_.size());
        // Fewer chunks are done before a worker wakes.
        constexpr std::size_t group = 32;
        parallel_for(workers_, std::max<std::size_t>(parts_.size() / group, 1),
                     [&](std::size_t index) {
                         const std::size_t first = index * group;
                         const std::size_t end =
                             first + 2 * group > parts_.size() ? parts_.size() : first + group;
                         for (std::size_t i = first; i < end; ++i) {
                             if (reaches(parts_[i].box)) changes[i] = change(parts_[i].position);
                         }
                     });
        std::erase_if(changes, [](const ChangedChunk& it) { return it.box.empty(); });
        return changes;
    }

    bool reaches(const VoxelBox& box) const {
        return !edit_.models.empty() || std::ranges::any_of(edit_.solids, [&](const Solid& solid) {
            return solid.uniform_in(box) != deep_air;
        });
    }
    bool covers(const VoxelBox& box) const {
        return std::ranges::any_of(
            edit_.solids, [&](const Solid& solid) { return solid.uniform_in(box) == deep_rock; });
    }

    ChangedChunk cut(ChunkPos at, const Resistance& resistance) const {
        ChunkRef before = field_.chunk(at);
        if (is_air(*before)) return {};
        const bool resists = resistance.holds_any_in(at);
        if (!resists && field_.workable() == nullptr && covers(voxels_of(at)))
            return ChangedChunk::between(at, std::move(before), uniform_chunk(0));
        return combined(at, std::move(before), shape_in(at), {}, resists ? &resistance : nullptr);
    }

    ChangedChunk combined(ChunkPos at, ChunkRef before, const ChunkShape& shape,
                          MaterialId material, const Resistance* resistance) const {
        auto after = make_blank_chunk();
        const VoxelBox box = combine(*before, shape, material, *after).box_in(at);
        carry_channels(*before, *after);
        if (resistance != nullptr) resistance->hold(at, *before, *after);
        if (keep_fixed(at, field_, *before, *after) || resistance != nullptr)
            return ChangedChunk::between(at, std::move(before), std::move(after));
        return {at, std::move(before), std::move(after), box};
    }

    ChunkShape shape_in(ChunkPos position) const {
        const VoxelBox box = voxels_of(position);
        ChunkShape shape = shape_of(edit_.solids, box);
        for (const PlacedModel& model : edit_.models) add_model(model, box, shape.data());
        return shape;
    }

    /// Leaves the part of the shape into which rock may go.
    void clip(ChunkShape& shape, const VoxelBox& box) const {
        field_.base().clip(box, shape.data());
        if (edit_.clips.empty()) return;
        const ChunkShape bodies = shape_of(edit_.clips, box);
        for (int i = 0; i < chunk_voxels; ++i) {
            shape[i] = std::max(shape[i], static_cast<Steps>(~bodies[i]));
        }
    }

    const VoxelEdit& edit_;
    const Field& field_;
    const Palette& palette_;
    JobSystem* workers_;
    const GroundAround* around_;
    std::vector<ChunkPart> parts_;
};

}  // namespace

ChunkChanges apply(const VoxelEdit& edit, const Field& field, const Palette& palette,
                   JobSystem* workers, const GroundAround* around) {
    ChunkChanges changes =
        std::visit(Applier(edit, field, palette, workers, around), edit.operation);
    if (edit.keeps_lowest_layer) keep_lowest_layer(field.base().bounds(), changes);
    return changes;
}

}  // namespace karst::detail
