#pragma once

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

    void apply(const World& world, const MeshBatch& batch);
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

    void set_piece(const Volume& volume, const Piece& piece);
    bool is_visible(const Volume& volume) const;
    /// False once it is over.
    bool advance(const World& world, Fade& fade);

    const Instance& owner_;
    const VolumeSync& nodes_;
    Materials materials_;
    std::map<PieceId, Shown> pieces_;
    std::list<Fade> fades_;
};

}  // namespace karst::godot
