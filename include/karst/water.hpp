#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <karst/export.h>
#include <karst/geometry.hpp>
#include <karst/result.hpp>

namespace karst {

namespace detail {
struct WorldParts;
}

/// The Y of the top of a game's own ground, or NaN where it has none. It is called on any thread,
/// and must always give the same answer. Within a patch, the patch counts in its place.
using GroundHeight = std::function<double(double x, double z)>;

/// A hollow that is full of water when the world begins.
struct Lake {
    /// A point on its surface. All air below this Y that is joined to the point is filled.
    WorldPos position = {};
    /// Metres from `position` at which the filling stops, capped at 1,024 cells. A lake that has no
    /// shore by then runs out.
    double radius = 128;

    friend bool operator==(const Lake&, const Lake&) = default;
};

/// A place where water comes into the world, or leaves it.
struct WaterSource {
    /// In the air, or up to two cells under the ground. Rock that buries it deeper stops it.
    WorldPos position = {};
    double rate = 0.5;  ///< Cubic metres a second, 0 to 1,000.

    friend bool operator==(const WaterSource&, const WaterSource&) = default;
};

/// The water of a level. By default there is none until the game pours some.
struct WaterDef {
    /// Water exists within this many cells of Y = 0.
    static constexpr double max_height = 32'000;

    /// Open ground below this Y lies under a sea, which never runs dry and costs nothing for its
    /// size. Caves that are sealed from it are dry.
    std::optional<double> sea_level;
    std::vector<Lake> lakes;           ///< 1,024 at most.
    std::vector<WaterSource> springs;  ///< 1,024 at most.
    /// 1,024 at most. A drain takes only the water above it.
    std::vector<WaterSource> drains;
    /// The width of one column of water, 0.1 to 4 m. A narrower gap may let no water through.
    double cell_size = 0.5;

    friend bool operator==(const WaterDef&, const WaterDef&) = default;
};

/// The water at a point, from WorldQueries::water_at.
struct WaterSample {
    double surface = 0;   ///< The Y of the water's top there. In a flooded tunnel it is the roof's.
    double depth = 0;     ///< Metres from `surface` down to the ground; thousands if there is none.
    Vec3 flow = {};       ///< Metres a second, along the level.
    bool is_sea = false;  ///< Whether it is the open sea, whose level never changes.
};

/// How much water there is, and where it came from. Amounts are whole numbers of units, and
/// `amount` always equals `poured + from_springs + from_sea - drained - fell_out`.
struct WaterTotals {
    std::int64_t amount = 0;        ///< All water but the sea.
    std::int64_t poured = 0;        ///< By Water::pour and as lakes, less what pours took away.
    std::int64_t from_springs = 0;  ///< Since the world began, as are the others.
    std::int64_t from_sea = 0;      ///< Less what ran into the sea, so it may be negative.
    std::int64_t drained = 0;       ///< Taken by drains.
    std::int64_t fell_out = 0;      ///< What ran off the edge of the ground, into nothing.
    double unit = 0;                ///< Cubic metres in one unit: the cube of a cell, over 16,384.
    bool is_resting = true;         ///< Whether none of it moves.

    /// `amount` in cubic metres.
    double cubic_metres() const { return static_cast<double>(amount) * unit; }
};

/// Identifies a WaterPiece. Keep one object of your engine for each.
struct WaterPieceId {
    /// The LOD, and the piece's square in that LOD's grid. A square of level 0 is 32 cells wide,
    /// and each further level is twice as wide.
    std::int32_t level = 0, x = 0, z = 0;
    friend auto operator<=>(const WaterPieceId&, const WaterPieceId&) = default;
};

/// The surface of the water in one square, in the conventions of MeshOutput. It reaches a little
/// into the banks, so that the ground cuts a clean shoreline. Draw both of its sides.
struct WaterPiece {
    WaterPieceId id;                ///< Stays the same while the water moves.
    Transform transform;            ///< From the mesh's positions to the world.
    std::vector<Float3> positions;  ///< Local.
    std::vector<Float3> normals;    ///< One per vertex. A waterfall's are nearly level.
    std::vector<Float3> flows;      ///< Per vertex: the velocity, in metres a second.
    /// Per vertex: metres down to the ground, 32 at most. It is 0 or less in a bank.
    std::vector<float> depths;
    std::vector<std::uint32_t> indices;  ///< Three per triangle.
};

/// Changes to the set of water pieces. Apply it whole between two frames.
struct WaterBatch {
    std::vector<WaterPieceId> removed;  ///< Pieces to drop.
    std::vector<WaterPiece> pieces;     ///< Each is new, or replaces the one with its id.
};

/// A handle to a world's water. It is cheap to copy. Water is saved with the ground and
/// replicated; a client cannot change it. Once the world is destroyed, the calls fail with
/// not_found.
class KARST_API Water {
public:
    /// The most cubic metres that one `pour` adds or takes.
    static constexpr double max_pour = 100'000;

    /// Layout::water, or what `set_def` was last given. A client has no lakes, springs or drains.
    WaterDef def() const;
    /// Changes the sea, the springs and the drains, and fills the lakes that are new. Water that is
    /// there stays. This is saved, and cannot be undone.
    Result<> set_def(const WaterDef& def);
    /// Takes all water away and fills the lakes again, in the ground as it is now.
    Result<> reset();

    /// Adds water on the ground or the water below a point, from where it runs off. A negative
    /// amount takes from the water there, and from all that is joined to it. Returns the cubic
    /// metres that were added: less than asked if a cave is full or a pool is empty. It cannot be
    /// undone. invalid_argument if the point is in rock.
    Result<double> pour(WorldPos at, double cubic_metres);

    /// On a client, as the server last reported them.
    WaterTotals totals() const;
    /// Equal for equal water on every machine. A client's is its server's once the water rests.
    std::uint64_t hash() const;

    /// What has changed in the surface around the viewers since the last call.
    WaterBatch take_batch();

private:
    friend class World;
    explicit Water(std::weak_ptr<detail::WorldParts> world) : world_(std::move(world)) {}
    std::weak_ptr<detail::WorldParts> world_;
};

}  // namespace karst
