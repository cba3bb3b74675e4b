#pragma once

#include <chrono>
#include <list>

#include "drawing/materials.hpp"

namespace karst::godot {

/// Something that the RenderingServer draws: an instance, and the mesh or the MultiMesh in it.
struct Drawn {
    /// Takes `made` over.
    Drawn(gd::RID made, const gd::Node3D& parent);

    gd::Owned<gd::RenderingServer> base, instance;
};

/// Draws a world's pieces, and cross-fades its levels of detail.
class PieceRenderer {
public:
    PieceRenderer(const Instance& owner, const VolumeSync& nodes)
        : owner_(owner), nodes_(nodes), materials_(owner, nodes) {}

    void add(MeshBatch batch) { waiting_.push_back(std::move(batch)); }
    /// Makes meshes until the deadline, and shows each batch that has all of its own. It gives the
    /// holes of those.
    std::vector<Holes> upload(const World& world, std::chrono::steady_clock::time_point deadline);
    bool is_waiting() const { return !waiting_.empty(); }
    void fade(const World& world, double seconds);
    void show_visible(const World& world) const;

private:
    struct Shown {
        Drawn drawn;
        std::shared_ptr<const std::vector<MaterialDef>> palette;
        std::vector<gd::Material> materials;  ///< The server only refers to them.
        bool can_fade = false;
    };
    /// The pieces of one batch that come and go in one volume.
    struct Fade {
        VolumeId volume;
        std::vector<Shown> going;
        std::vector<PieceId> coming;
        double age = 0;
        int step = -1;
    };

    Shown make_hidden(const Volume& volume, const Piece& piece);
    void apply(const World& world, const MeshBatch& batch);
    bool is_visible(const Volume& volume) const;
    /// False once it is over.
    bool advance(const World& world, Fade& fade);

    const Instance& owner_;
    const VolumeSync& nodes_;
    Materials materials_;
    std::map<PieceId, Shown> pieces_;
    std::list<Fade> fades_;
    std::list<MeshBatch> waiting_;
    std::map<PieceId, Shown> hidden_;  ///< Of the first batch that waits.
};

}  // namespace karst::godot
