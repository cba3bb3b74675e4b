#pragma once

#include <deque>
#include <map>
#include <optional>

#include "structure/bond_section.hpp"
#include "structure/chunk_cells.hpp"
#include "structure/sliced_task.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// A body that has struck something. It is solved alone, held where it struck. All is in the body's
/// own space, since it may have moved on by then.
struct Landing {
    VolumeId body;
    std::vector<VoxelBox> held;
    Vec3 acceleration;  ///< In metres a second squared. It stands in for gravity.
    /// The part of it that grows with the voxels from a centre, as the body is made to spin.
    Vec3 centre = {}, spin_up = {};

    Vec3 acceleration_at(Vec3 point) const { return acceleration + cross(spin_up, point - centre); }
};

/// A connected piece of rock within a box of voxels, taken as rigid.
struct LoadCell {
    const VolumeView* volume = nullptr;
    VoxelBox box;     ///< Around its rock.
    VoxelPos middle;  ///< Its voxel that is nearest to its centre.
    VoxelPos span;    ///< The edges of the box that it was taken from.
    Vec3 centre;      ///< Of mass, from the graph's origin.
    double mass = 0;
    bool is_anchor = false;
    bool is_full = false;  ///< It fills an uncut box.
    bool has_strength = false;
    std::vector<int> bonds;
};

/// The faces in one plane that join two cells.
struct Bond {
    std::array<int, 2> cells;
    BondSection section;
    VoxelBox faces;  ///< Around the first cell's voxels that have them.
    AxisStep way;    ///< From those to the second cell, in their volume.
    /// The mean over its faces. It is infinite if any of them cannot break.
    Strength strength;
    /// The layer of voxels on its weaker side, which a crack removes, and whose they are.
    VoxelBox layer;
    int weaker_cell = 0;
    MaterialId material;
    /// An object or a body only lies there. It passes its weight on, but holds nothing together.
    bool is_loose = false;

    int other(int cell) const { return cells[0] == cell ? cells[1] : cells[0]; }
    bool is_level() const { return std::abs(section.normal().y) < 0.7; }
    /// From one of its cells to the other: above 0 upward, below 0 downward, and 0 if it is level.
    double rise_from(int cell) const {
        if (is_level()) return 0;
        return cells[0] == cell ? section.normal().y : -section.normal().y;
    }
    bool can_break() const { return !is_loose && std::isfinite(strength.tension); }
};

/// The cells and bonds of a snapshot of a world, made as they are asked for. Its reads wait for the
/// storage. After one has failed it has `failure`, and whatever it gave is to be thrown away.
class CellGraph {
public:
    static constexpr int no_cell = -1;

    /// The chunks in `refined` get cells of half the usual side.
    CellGraph(VolumeTree volumes, WorldPos origin, std::optional<Landing> landing,
              std::set<ChunkKey> refined)
        : volumes_(std::move(volumes)),
          origin_(origin),
          landing_(std::move(landing)),
          refined_(std::move(refined)) {}

    WorldPos origin() const { return origin_; }
    const std::deque<LoadCell>& cells() const { return cells_; }
    const std::deque<Bond>& bonds() const { return bonds_; }
    const std::optional<Error>& failure() const { return failure_; }
    std::size_t chunks_read() const { return chunks_.size(); }

    /// The volumes there that take part: those that stay in place or lie still, or a landing's.
    VolumeFinder::Volumes volumes_around(const Bounds& region) const;
    /// The first of a chunk's cells, and the one after its last.
    std::array<int, 2> cells_in(const VolumeView& volume, ChunkPos position);
    int cell_at(const VolumeView& volume, VoxelPos voxel);
    /// Makes all bonds of the cells in that chunk.
    SlicedTask link(const VolumeView& volume, ChunkPos position);

    enum class Ground { air, rock, anchor };
    Ground ground_at(const VolumeView& volume, VoxelPos voxel);

private:
    struct GraphChunk {
        const VolumeView* volume = nullptr;
        ChunkPos position;
        ChunkRef voxels;
        ChunkBits rock, anchors;
        /// Of each voxel: 1 for the chunk's first cell, and 0 for air. Empty until it has cells.
        std::vector<std::uint16_t> labels;
        int first_cell = 0, end_cell = 0;
        bool has_cells = false, has_inner_bonds = false, has_contacts = false, is_linked = false;
        std::array<bool, 3> has_side_bonds{};  ///< With the next chunk along each axis.

        int cell_at(std::size_t index) const {
            return labels[index] == 0 ? no_cell : first_cell + labels[index] - 1;
        }
    };
    /// One side of a face.
    struct FaceSide {
        int cell;
        VoxelPos voxel;
        std::uint8_t material;
    };
    class BondBuilder;

    GraphChunk& chunk_at(const VolumeView& volume, ChunkPos position);
    GraphChunk& with_cells(const VolumeView& volume, ChunkPos position);
    ChunkBits anchors_in(const GraphChunk& chunk) const;
    void add_cell(GraphChunk& chunk, const CellRock& rock, int side);

    void bond_within(GraphChunk& chunk);
    void bond_to_next(const VolumeView& volume, ChunkPos position, int axis);
    /// The other volumes near a chunk that it can pass load to or take load from.
    VolumeFinder::Volumes partners_of(const VolumeView& volume, ChunkPos position) const;
    /// Bonds the chunk's surface to the volumes that it is the one to make contacts with.
    SlicedTask bond_to_partners(const VolumeView& volume, ChunkPos position);
    void bond_to_partner(GraphChunk& chunk, const VolumeView& partner, AxisStep way);

    VolumeTree volumes_;
    WorldPos origin_;
    std::optional<Landing> landing_;
    std::set<ChunkKey> refined_;
    std::map<ChunkKey, GraphChunk> chunks_;
    GraphChunk* last_chunk_ = nullptr;
    std::deque<LoadCell> cells_;
    std::deque<Bond> bonds_;
    std::optional<Error> failure_;
};

}  // namespace karst::detail
