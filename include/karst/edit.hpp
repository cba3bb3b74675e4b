#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <karst/ids.hpp>
#include <karst/material.hpp>
#include <karst/shapes.hpp>

namespace karst {

namespace detail {
class EditRecordData;
}

/// Wears down the ridges that digs leave, so that a character can walk the tunnel. It only removes
/// rock, and only such as one hit opens.
struct Smoothing {
    double radius = 0;  ///< Metres around the centre of each shape. 0 turns it off.
    double floor = 1;   ///< How much, 0 to 1, where the ground faces up.
    double walls = 0;   ///< How much, 0 to 1, everywhere else.
};

/// One hit on the rock inside the shapes. Where shapes overlap it is still one.
struct Dig {
    std::vector<Shape> shapes;  ///< 1 to 256.
    int power = 1;              ///< It counts as this many hits, 1 to 255.
    Smoothing smoothing = {};
};

/// Fills the air inside the shapes. Rock that is there already keeps its material.
struct Build {
    std::vector<Shape> shapes;  ///< 1 to 256.
    std::string material;
};

/// Changes the material of the rock inside the shapes, and not its form.
struct Paint {
    std::vector<Shape> shapes;  ///< 1 to 256.
    std::string material;       ///< Empty: the material that the base has there.
    /// 1 to 255. Less than 255 is soft paint: the material gains this much of a voxel's 255, the
    /// others shrink in proportion, and the heaviest is the voxel's material.
    int weight = 255;
    /// In place of a material: a terrain's cover or top layer, for the surface as it is now.
    bool automatic = false;
};

enum class Brush {
    raise,    ///< Lifts ground that faces up.
    lower,    ///< Sinks it.
    smooth,   ///< Evens out bumps and hollows.
    flatten,  ///< Moves the surface toward a plane.
    noise,    ///< Roughens it.
    ramp,     ///< Moves it toward the slope from `centre` to `end`, `radius` to either side.
    amount,   ///< Adds rock in a sphere, or with a negative strength removes it, also far from air.
};

/// One stroke of a brush, or a moment of holding it down. Rock of hardness n gives way n times as
/// slowly.
struct Sculpt {
    Brush brush = Brush::raise;
    WorldPos centre = {};
    double radius = 2;
    double strength = 0.5;  ///< Metres that the surface moves in a stroke, or in a second if held.
    double falloff = 1;     ///< 0 is a hard disc; 1 is a cosine from the centre to the rim.
    /// Seconds since the last call of a held brush, up to 8. It moves in 30 steps a second, so the
    /// frame rate makes no difference, and calls with no pause between them are one step to undo.
    std::optional<double> held;
    std::string material;  ///< Of new rock. Empty: that of the rock beside it.

    Vec3 normal = {0, 1, 0};       ///< To flatten: of the plane through the centre.
    std::optional<double> height;  ///< To flatten: a level plane at this Y, in place of that one.
    WorldPos end = {};             ///< Of a ramp.
    double wavelength = 2;         ///< Of noise, in metres; at least three voxels count.
    std::uint32_t seed = 0;        ///< Of noise.
};

/// A dig that throws what it cuts loose, and hurts what it can see.
struct Explosion {
    WorldPos centre = {};
    double radius = 3;
    int power = 1;      ///< It counts as this many hits, 1 to 255.
    double speed = 10;  ///< Metres a second with which fragments fly from the centre.
    /// At the centre. It falls in a straight line to 0 at `damage_radius`, and is 0 behind rock
    /// that the blast left standing.
    double damage = 100;
    std::optional<double> damage_radius;  ///< None: twice the radius.
    std::vector<WorldPos> targets;
};

using Edit = std::variant<Dig, Build, Paint, Sculpt, Explosion>;

struct EditOptions {
    VolumeId volume = {};  ///< Edit this volume only. None: every volume that the edit touches.
    /// Makes it this digger's edit, for history, events and all its rules but reach and pace. With
    /// none it is the game's own, and no rules apply.
    AuthorId author = {};
};

/// The world's count changes by exactly `built − dug − fell`. Repainted rock is dug and built.
struct EditResult {
    bool changed = false;  ///< False if the edit left every voxel as it was, wear included.
    Amounts dug, built;
    Amounts fell;                ///< Cut loose.
    std::vector<double> damage;  ///< To each target of an explosion.
    Amounts carved;              ///< Out of fragments, which the world's count leaves out.
    /// Whether the amounts leave out tiles that came or went, as they had over 2³² voxels.
    bool is_uncounted = false;
};

/// The voxels and plants before and after some edits. It is cheap to copy.
class EditRecord {
public:
    bool empty() const { return recording_ == nullptr; }

private:
    friend class World;

    std::shared_ptr<const detail::EditRecordData> recording_;
};

enum class Direction { forward, backward };

}  // namespace karst
