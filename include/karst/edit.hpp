#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <karst/ground.hpp>
#include <karst/ids.hpp>
#include <karst/material.hpp>
#include <karst/region_copy.hpp>
#include <karst/shapes.hpp>

namespace karst {

namespace detail {
class EditRecordData;
}

/// Wears down the ridges between digs, so that a character can walk the tunnel. It only removes
/// rock, and only rock of hardness 1.
struct Smoothing {
    double radius = 0;  ///< Metres around the centre of each shape. 0 turns it off.
    double floor = 1;   ///< The strength, 0 to 1, where the ground faces up.
    double walls = 0;   ///< The strength, 0 to 1, everywhere else.
};

/// Hits the rock inside the shapes once, also where they overlap. Rock is removed once it has taken
/// as many hits as its MaterialDef::hardness.
struct Dig {
    std::vector<Shape> shapes;  ///< 1 to 256.
    int power = 1;              ///< The dig counts as this many hits, 1 to 255.
    Smoothing smoothing = {};   ///< Off by default.
};

/// Fills the air inside the shapes. Rock that is there already keeps its material.
struct Build {
    std::vector<Shape> shapes;  ///< 1 to 256.
    std::string material;       ///< A name in the palette. Volumes that lack it are skipped.
};

/// Changes the material of the rock inside the shapes, and not its form.
struct Paint {
    std::vector<Shape> shapes;  ///< 1 to 256.
    std::string material;       ///< A name in the palette. Empty: restores the original material.
    /// 1 to 255. Below 255 it is soft paint: the material gains this much of a voxel's total weight
    /// of 255, the others shrink in proportion, and the heaviest is the voxel's material.
    int weight = 255;
    /// In place of `material`, paints a terrain's cover or top layer by the present slope and
    /// height.
    bool automatic = false;
};

/// How a Sculpt moves the surface.
enum class Brush {
    raise,    ///< Lifts ground that faces up.
    lower,    ///< Sinks ground that faces up.
    smooth,   ///< Evens out bumps and hollows.
    flatten,  ///< Moves the surface toward a plane.
    noise,    ///< Roughens the surface.
    ramp,  ///< Moves the surface toward the slope from `centre` to `end`, `radius` to either side.
    amount,   ///< Adds rock in a sphere, or with a negative strength removes it, also far from air.
    erode,    ///< Rains on the ground's top, which cuts gullies and leaves fans of sediment.
    slump,    ///< Moves the ground's top downhill where it is steeper than `angle`.
    terrace,  ///< Cuts and fills the ground's top into level steps.
};

/// One brush stroke, or one frame of a held brush. Rock of hardness n moves n times as slowly.
struct Sculpt {
    static constexpr int max_image_side = 4097;  ///< The most samples along a side of `image`.

    Brush brush = Brush::raise;  ///< Decides which of the fields after `material` are read.
    WorldPos centre = {};        ///< Where the brush is strongest, usually the point aimed at.
    double radius = 2;           ///< Metres, above 0.
    double strength = 0.5;  ///< Metres that the surface moves in a stroke, or in a second if held.
    double falloff = 1;     ///< 0 is a hard disc; 1 is a cosine from the centre to the rim.
    /// For a held brush: the seconds since the last call, up to 8. The brush moves in 30 steps a
    /// second, so the frame rate makes no difference. Calls with no pause between them are undone
    /// as one.
    std::optional<double> held;
    std::string material;  ///< For new rock. Empty: the material of the rock beside it.

    Vec3 normal = {0, 1, 0};  ///< For flatten: the normal of the plane through `centre`.
    /// For flatten: a level plane at this Y, in place of `normal`. For terrace: the Y of any one
    /// step, or else 0.
    std::optional<double> height;
    WorldPos end = {};       ///< For ramp: the far end of the slope.
    double wavelength = 2;   ///< For noise: metres between bumps; raised to three voxels if less.
    std::uint32_t seed = 0;  ///< For noise and erode: equal seeds give equal bumps and gullies.
    /// For noise: 1 to 8 layers of bumps, each half as long and as high as the last. Those under
    /// three voxels long are left out.
    int octaves = 1;
    double angle = 35;       ///< For slump: the steepest slope that stands, 5 to 85 degrees.
    double step_height = 2;  ///< For terrace: metres between steps; raised to a voxel if less.

    /// The shape of any brush but ramp: weights over a square two radii wide, of which the greatest
    /// is the full strength. Columns run along X and rows along Z,
    /// and `falloff` fades its four sides. Smooth, noise and amount lay it square to `normal`.
    std::shared_ptr<const Heightmap> image;
    double image_turn =
        0;  ///< Degrees by which the image is turned, as Rotation::about its normal.
};

/// A spherical dig that also throws loose fragments, and computes damage to targets in line of
/// sight.
struct Explosion {
    WorldPos centre = {};  ///< Fragments fly away from here, and damage is measured from here.
    double radius = 3;     ///< Of the crater, in metres.
    int power = 1;         ///< The blast counts as this many hits, 1 to 255.
    double speed = 10;     ///< Metres a second with which fragments fly from the centre.
    /// The damage at the centre. It falls linearly to 0 at `damage_radius`, and is 0 behind rock
    /// that the blast left standing.
    double damage = 100;
    std::optional<double> damage_radius;  ///< Metres. Unset: twice `radius`.
    std::vector<WorldPos> targets;        ///< The points for which EditResult::damage is computed.
    /// The most lumps of the blasted rock that are left as real fragments, 0 to 64. Their rock is
    /// reported as `dug` with the rest, and characters and queries pass through them.
    int rubble = 0;
};

/// What a Paste puts down of its copy.
enum class PastePart {
    all,   ///< The box becomes what the copy has, rock and air.
    rock,  ///< Its rock fills air, as a Build does. Rock that is there already stays as it is.
    air,   ///< Its air removes rock, and nothing is added.
};

/// Puts a copied region down: mirrored, then turned, then moved. Hardness does not count, but
/// bedrock stays, and the copy's bedrock becomes the volume's fill. Rock that nothing holds falls.
/// not_found if a volume lacks a material that it would get.
struct Paste {
    RegionCopy copy;         ///< From WorldQueries::copy_region, or from a stamp.
    WorldPos centre = {};    ///< Where the centre of its box goes.
    Rotation rotation = {};  ///< About the centre.
    /// Each flips the copy along that axis of its own.
    bool mirror_x = false, mirror_y = false, mirror_z = false;
    PastePart part = PastePart::all;  ///< By default its air too, so that a cave can be pasted.
    /// Moves it by up to half a voxel along each axis, onto the grid of the ground. With equal
    /// voxel sizes and a turn by right angles, no voxel is then resampled.
    bool snaps = false;
};

/// Any change that World::edit can make.
using Edit = std::variant<Dig, Build, Paint, Sculpt, Explosion, Paste>;

/// Limits an edit to one volume, or makes it a player's.
struct EditOptions {
    VolumeId volume = {};  ///< Edit this volume only. Zero: every volume that the edit touches.
    /// Makes it this digger's edit in history and events, under all of the digger's rules except
    /// reach and rate limits. Zero: the game's own edit, to which no rules apply.
    AuthorId author = {};
};

/// What an edit did. World::count changes by exactly `built − dug − fell`.
struct EditResult {
    bool changed = false;        ///< False if the edit left every voxel as it was, wear included.
    Amounts dug, built;          ///< Rock removed and rock added. Repainted rock is in both.
    Amounts fell;                ///< Rock that was cut loose, and left its volume as fragments.
    std::vector<double> damage;  ///< One number for each of Explosion::targets, in order.
    Amounts carved;  ///< Rock removed from fragments, which World::count does not include.
    /// True if the amounts omit added or removed tiles, because those had over 2³² voxels.
    bool is_uncounted = false;
};

/// The voxels and plants before and after some edits, from World::end_record. It is cheap to copy.
class EditRecord {
public:
    /// True if the record holds no change.
    bool empty() const { return recording_ == nullptr; }

private:
    friend class World;

    std::shared_ptr<const detail::EditRecordData> recording_;
};

/// Which way World::apply plays an EditRecord.
enum class Direction {
    forward,   ///< Makes the recorded changes, as a redo does.
    backward,  ///< Takes them back, as an undo does.
};

}  // namespace karst
