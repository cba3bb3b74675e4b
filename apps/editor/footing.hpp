#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "editor/scene_item.hpp"

namespace karst::game {
class MeshGround;
}

// How a thing stands on what is under it.
namespace karst::editor {

/// What things can stand on: some volumes, and perhaps the scene's own ground.
class Ground {
public:
    /// Which floor takes the place of an old one, if the nearest has a roof.
    enum class Roofed {
        nearest,       ///< That one.
        unless_moved,  ///< The top of the ground, unless the old floor is still there.
        never,         ///< The top of the ground.
    };

    /// `world` must outlast it.
    Ground(const WorldQueries& world, VolumeId volume);
    /// The terrains among `things`, and the scene's own.
    Ground(const WorldQueries& world, Things things, const Scene& scene);

    /// The Y of the floor under a point in the air, or over one in rock.
    std::optional<double> floor(WorldPos from) const;
    /// The floor that has taken the place of an old one.
    std::optional<double> floor_after(WorldPos old, Roofed roofed) const;
    /// Whether a floor is outside caves. One under an arch or an overhang is.
    bool sees_sky(WorldPos floor) const;

private:
    std::optional<Hit> cast(const Ray& ray) const;
    std::optional<double> mesh_floor(WorldPos from) const;

    const WorldQueries* world_;
    QueryFilter filter_;
    std::shared_ptr<const game::MeshGround> mesh_;
};

/// The lowest points of a thing, on a grid over it, as offsets from its position.
struct Underside {
    static Underside of(const WorldQueries& world, const SceneItem& thing);
    /// Of a mesh that is scaled and turned about the centre of its bounds.
    static Underside of(const TriangleMesh& mesh, Vec3 scale, Rotation rotation = {});

    /// Takes in another's, whose position is at `offset`.
    void add(const Underside& other, Vec3 offset);
    /// The Y of the lowest point.
    double bottom() const;
    /// The points up to this Y are its base, on which it would stand on level ground.
    double base_top() const;
    /// How far up it must go to rest on the ground with no part of its base in the air. On a steep
    /// slope it sinks by half its height at most. None if there is no ground under it.
    std::optional<double> rise_onto(const Ground& ground, WorldPos position) const;

    std::vector<Vec3> points;
    double top = 0;
    double reach = 0;  ///< A point that is no higher over the ground touches it.
};

/// Where a thing touches the ground.
struct Footing {
    /// None if it is in the air.
    static std::optional<Footing> of(const Underside& underside, const Ground& ground,
                                     WorldPos position);

    /// How far up it must go from `position` to stand as it did.
    double rise_onto(const Ground& ground, WorldPos position, Ground::Roofed roofed) const;
    /// Whether it is in no cave.
    bool sees_sky(const Ground& ground, WorldPos position) const;

    struct Contact {
        Vec3 floor;      ///< From its position.
        double gap = 0;  ///< From there up to the thing; negative if that is sunk.
    };
    std::vector<Contact> contacts;
    bool is_buried = false;
};

/// Whether one box lies over or under the other.
bool share_columns(const Bounds& a, const Bounds& b);

}  // namespace karst::editor
