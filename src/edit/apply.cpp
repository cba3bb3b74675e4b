#include "edit/apply.hpp"

#include "edit/combine.hpp"
#include "edit/draft.hpp"
#include "edit/hardness.hpp"
#include "edit/paint.hpp"
#include "edit/sculpt.hpp"
#include "field/channels.hpp"

namespace karst::detail {
namespace {

class Applier {
public:
    Applier(const VoxelEdit& edit, const Field& field, const Palette& palette)
        : edit_(edit),
          palette_(palette),
          draft_(field),
          parts_(shape_parts(edit, field.extent())) {}

    void operator()(const Remove& remove) {
        Resistance resistance(palette_, remove.power);
        if (!palette_.yields_to(remove.power)) {
            resistance.survey(draft_, parts_, [&](ChunkPos at) { return shape_in(at); });
        }
        change_each([&](ChunkPos at, const Chunk& before, const ChunkShape& shape, Chunk& after) {
            remove_shape(before, shape, after);
            carry_channels(before, after);
            resistance.hold(at, before, after);
        });
        if (remove.smoothing.radius > 0)
            smooth_dig(remove.smoothing, edit_.solids, palette_, draft_);
    }

    void operator()(const Add& add) {
        change_each([&](ChunkPos at, const Chunk& before, ChunkShape& shape, Chunk& after) {
            clip(shape, voxels_of(at));
            add_shape(before, shape, add.material, after);
            carry_channels(before, after);
        });
    }

    void operator()(const Repaint& repaint) {
        change_each([&](ChunkPos at, const Chunk& before, const ChunkShape& shape, Chunk& after) {
            after = before;
            paint(repaint, ChunkBits::of_signs(shape), draft_.base(), palette_, at, after);
        });
    }

    void operator()(const Stroke& stroke) { sculpt(stroke, palette_, edit_.clips, draft_); }

    ChunkChanges finish() { return std::move(draft_).finish(); }

private:
    template <class Change>
    void change_each(Change&& change) {
        const bool adds = std::holds_alternative<Add>(edit_.operation);
        for (const ChunkPart& part : parts_) {
            const ChunkRef before = draft_.chunk(part.position);
            if (!adds && before->material[0] == 0 && is_uniform(*before)) continue;
            ChunkShape shape = shape_in(part.position);
            auto after = make_blank_chunk();
            change(part.position, *before, shape, *after);
            draft_.set(part.position, std::move(after));
        }
    }

    ChunkShape shape_in(ChunkPos position) const {
        const VoxelBox box = voxels_of(position);
        ChunkShape shape = shape_of(edit_.solids, box);
        for (const PlacedModel& model : edit_.models) add_model(model, box, shape.data());
        return shape;
    }

    /// Leaves the part of the shape into which rock may go.
    void clip(ChunkShape& shape, const VoxelBox& box) const {
        draft_.base().clip(box, shape.data());
        if (edit_.clips.empty()) return;
        const ChunkShape bodies = shape_of(edit_.clips, box);
        for (int i = 0; i < chunk_voxels; ++i) {
            shape[i] = std::max(shape[i], static_cast<Steps>(~bodies[i]));
        }
    }

    const VoxelEdit& edit_;
    const Palette& palette_;
    Draft draft_;
    std::vector<ChunkPart> parts_;
};

}  // namespace

ChunkChanges apply(const VoxelEdit& edit, const Field& field, const Palette& palette) {
    Applier applier(edit, field, palette);
    std::visit(applier, edit.operation);
    return applier.finish();
}

}  // namespace karst::detail
