#pragma once

#include <vector>

#include "sandbox/render/occlusion.hpp"
#include "sandbox/render/piece_store.hpp"

namespace karst::sandbox {

/// The pieces that one frame may show, in the order in which it draws them.
class GroundPass {
public:
    GroundPass() = default;
    /// Past `pixel_shadow_distance`, in metres, only vertices read the shadow maps.
    GroundPass(const PieceStore& store, const View& view, const InteriorVisibility& indoors,
               Occlusion& occlusion, double pixel_shadow_distance);

    /// Draws those that are not in doubt, so that no hidden pixel runs the costly shader.
    void draw_depth(const Pass& pass) const;
    enum class Which { all, certain, doubted };
    void draw(const Pass& pass, const Occlusion& occlusion, Which which) const;
    /// All but the uploads. It waits for the GPU, and works after the store has changed too.
    RenderStats count(const Occlusion& occlusion) const;

private:
    struct Entry {
        const StoredPiece* piece;
        int variant;
        double distance;
        std::int64_t triangles;
        Occlusion::Doubt doubt;
    };

    std::vector<Entry> entries_;
    RenderStats stats_;
};

}  // namespace karst::sandbox
