// The bonds of the graph: within a volume, and where two volumes touch.

#include <tuple>

#include "field/voxel_map.hpp"
#include "structure/cell_graph.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

bool lies_loose(const VolumeView& volume) {
    return !volume.is_held() && (volume.traits().is_movable || volume.motion());
}

/// Whether the faces of `own` give the shape of its contact with `other`. Those of a loose volume
/// do, where they face down; between two that stay in place, the finer do.
bool makes_contacts(const VolumeView& own, const VolumeView& other) {
    if (lies_loose(own) || lies_loose(other)) return lies_loose(own);
    return std::pair(own.frame().voxel_size(), own.id()) <
           std::pair(other.frame().voxel_size(), other.id());
}

Vec3 unit_step(AxisStep way) { return corner_of(way.from(VoxelPos{})); }

}  // namespace

/// Gathers the faces that point one way from the voxels of one chunk, and makes bonds of them.
class CellGraph::BondBuilder {
public:
    BondBuilder(CellGraph& graph, const GraphChunk& chunk, const VolumeView& other, AxisStep way)
        : graph_(graph), chunk_(chunk), other_(other), way_(way) {}

    void add(std::size_t index, const FaceSide& beyond) {
        const VoxelPos at = offset_in_chunk(index);
        const FaceSide own{chunk_.cell_at(index), voxels_of(chunk_.position).min + at,
                           chunk_.voxels->material[index]};
        const Key key{own.cell, beyond.cell, at[way_.axis]};
        if (last_ == nullptr || key != last_key_) last_ = &sums_[key];
        last_key_ = key;

        const std::array strengths = {chunk_.volume->palette().strength(own.material),
                                      other_.palette().strength(beyond.material)};
        last_->faces.add(at[(way_.axis + 1) % 3], at[(way_.axis + 2) % 3]);
        last_->strength.tension += std::min(strengths[0].tension, strengths[1].tension);
        last_->strength.compression += std::min(strengths[0].compression, strengths[1].compression);
        for (std::size_t i = 0; i < 2; ++i) {
            const FaceSide& side = i == 0 ? own : beyond;
            Layer& layer = last_->layers[i];
            layer.box = layer.box | VoxelBox::of(side.voxel);
            layer.tension += strengths[i].tension;
            layer.material = {side.material};
        }
    }

    void finish() {
        for (const auto& [key, sums] : sums_) {
            const auto [first, second, slice] = key;
            if (passes_load(graph_.cells_[first], graph_.cells_[second]))
                add_bond({first, second}, slice, sums);
        }
    }

private:
    using Key = std::tuple<int, int, int>;  ///< The two cells, and the slice of the chunk.
    struct Layer {
        VoxelBox box;
        double tension = 0;
        MaterialId material;
    };
    struct Sums {
        FaceSums faces;
        Strength strength{0, 0};
        std::array<Layer, 2> layers;
    };

    bool passes_load(const LoadCell& own, const LoadCell& beyond) const {
        if (own.is_anchor && beyond.is_anchor) return false;
        // An anchored object does not hold up what it stands on.
        const double rise = (own.volume->frame().transform().rotation * unit_step(way_)).y;
        const LoadCell& upper = rise > 0 ? beyond : own;
        return own.volume == beyond.volume || std::abs(rise) < 0.5 || !upper.is_anchor ||
               !upper.volume->traits().is_object;
    }

    /// From the middle of a cell's box to its side. An anchor does not give at all.
    static double half_length(const LoadCell& cell, Vec3 normal) {
        if (cell.is_anchor) return 0;
        const Frame& frame = cell.volume->frame();
        const Vec3 way = frame.transform().rotation.inverse() * normal;
        return dot({way.x * way.x, way.y * way.y, way.z * way.z}, corner_of(cell.span)) *
               frame.voxel_size() / 2;
    }

    void add_bond(std::array<int, 2> ends, int slice, const Sums& sums) {
        const Frame& frame = chunk_.volume->frame();
        const Rotation turn = frame.transform().rotation;
        const auto step = [&](int ahead) {
            return turn * unit_step({(way_.axis + ahead) % 3, 1}) * frame.voxel_size();
        };
        VoxelPos first_voxel = voxels_of(chunk_.position).min;
        first_voxel[way_.axis] += slice;
        const WorldPos first = frame.to_world(centre_of(first_voxel) + unit_step(way_) / 2);
        const Vec3 normal = turn * unit_step(way_);
        LoadCell& own = graph_.cells_[ends[0]];
        LoadCell& beyond = graph_.cells_[ends[1]];
        const bool is_loose = &other_ != chunk_.volume && lies_loose(*chunk_.volume);
        // A crack leaves an anchor whole, unless only the anchor can break.
        const auto rank = [&](std::size_t side, const LoadCell& cell) {
            const double tension = sums.layers[side].tension;
            return std::tuple(!std::isfinite(tension), cell.is_anchor, tension);
        };
        const std::size_t weaker = rank(1, beyond) < rank(0, own) ? 1 : 0;
        own.bonds.push_back(static_cast<int>(graph_.bonds_.size()));
        beyond.bonds.push_back(own.bonds.back());
        graph_.bonds_.push_back(
            {.cells = ends,
             .section = BondSection(sums.faces, first - graph_.origin_, step(1), step(2), normal,
                                    half_length(own, normal) + half_length(beyond, normal)),
             .faces = sums.layers[0].box,
             .way = way_,
             .strength = {sums.strength.tension / sums.faces.count,
                          sums.strength.compression / sums.faces.count},
             .layer = sums.layers[weaker].box,
             .weaker_cell = ends[weaker],
             .material = sums.layers[weaker].material,
             .is_loose = is_loose});
    }

    CellGraph& graph_;
    const GraphChunk& chunk_;
    const VolumeView& other_;
    AxisStep way_;
    std::map<Key, Sums> sums_;
    Key last_key_;
    Sums* last_ = nullptr;
};

void CellGraph::bond_within(GraphChunk& chunk) {
    if (std::exchange(chunk.has_inner_bonds, true) || chunk.end_cell - chunk.first_cell < 2) return;
    const VoxelPos first = voxels_of(chunk.position).min;
    for (int axis = 0; axis < 3; ++axis) {
        BondBuilder builder(*this, chunk, *chunk.volume, {axis, 1});
        const int shift = chunk_shift * axis;
        chunk.rock.for_each([&](std::size_t i) {
            if ((i >> shift) % chunk_side == chunk_side - 1) return;
            const std::size_t next = i + (std::size_t{1} << shift);
            if (chunk.labels[next] == 0 || chunk.labels[next] == chunk.labels[i]) return;
            builder.add(i, {chunk.cell_at(next), first + offset_in_chunk(next),
                            chunk.voxels->material[next]});
        });
        builder.finish();
    }
}

void CellGraph::bond_to_next(const VolumeView& volume, ChunkPos position, int axis) {
    const AxisStep way{axis, 1};
    GraphChunk& chunk = chunk_at(volume, position);
    if (std::exchange(chunk.has_side_bonds[axis], true) || !chunk.rock.spills(way)) return;
    const ChunkBits joined = chunk.rock.spilled(way) & chunk_at(volume, way.from(position)).rock;
    if (!joined.any()) return;
    const GraphChunk& next = with_cells(volume, way.from(position));
    BondBuilder builder(*this, with_cells(volume, position), volume, way);
    const VoxelPos first = voxels_of(next.position).min;
    joined.for_each([&](std::size_t i) {
        const VoxelPos voxel = first + offset_in_chunk(i);
        builder.add(index_in_chunk(AxisStep{axis, -1}.from(voxel)),
                    {next.cell_at(i), voxel, next.voxels->material[i]});
    });
    builder.finish();
}

VolumeFinder::Volumes CellGraph::partners_of(const VolumeView& volume, ChunkPos position) const {
    VolumeFinder::Volumes found = volumes_around(volume.frame().to_world(voxels_of(position)));
    const auto bears = [](const VolumeView& it) { return is_ground(it) || it.is_held(); };
    std::erase_if(found, [&](const VolumeView* other) {
        return other == &volume ||
               !(lies_loose(volume) || lies_loose(*other) || (bears(volume) && bears(*other)));
    });
    return found;
}

void CellGraph::bond_to_partner(GraphChunk& chunk, const VolumeView& partner, AxisStep way) {
    const VolumeView& volume = *chunk.volume;
    const Vec3 normal = volume.frame().transform().rotation * unit_step(way);
    if (lies_loose(volume) && normal.y > -0.5) return;
    const VoxelMap map(volume.frame(), partner.frame());
    const VoxelPos first = voxels_of(chunk.position).min;
    const ChunkBits& next = chunk_at(volume, way.from(chunk.position)).rock;
    BondBuilder builder(*this, chunk, partner, way);
    chunk.rock.for_each([&](std::size_t i) {
        const VoxelPos outside = way.from(first + offset_in_chunk(i));
        const bool is_within = chunk_of(outside) == chunk.position;
        if ((is_within ? chunk.rock : next).has(index_in_chunk(outside))) return;
        const VoxelPos voxel = map.voxel(outside);
        if (!partner.bounds().contains(voxel)) return;
        const int cell = cell_at(partner, voxel);
        if (cell == no_cell) return;
        const Chunk& voxels = *chunk_at(partner, chunk_of(voxel)).voxels;
        builder.add(i, {cell, voxel, voxels.material[index_in_chunk(voxel)]});
    });
    builder.finish();
}

SlicedTask CellGraph::bond_to_partners(const VolumeView& volume, ChunkPos position) {
    GraphChunk& chunk = chunk_at(volume, position);
    if (std::exchange(chunk.has_contacts, true) || !chunk.rock.any()) co_return;
    const VolumeFinder::Volumes partners = partners_of(volume, position);
    for (const VolumeView* partner : partners) {
        const VoxelBox near =
            VoxelMap(volume.frame(), partner->frame()).box(voxels_of(position).grown(1));
        if (!makes_contacts(volume, *partner) || partner->side(near) == Side::air) continue;
        for (const AxisStep way : all_ways) {
            bond_to_partner(with_cells(volume, position), *partner, way);
            co_yield {};
        }
    }
}

SlicedTask CellGraph::link(const VolumeView& volume, ChunkPos position) {
    GraphChunk& chunk = with_cells(volume, position);
    if (std::exchange(chunk.is_linked, true)) co_return;
    bond_within(chunk);
    for (const AxisStep way : all_ways) {
        co_yield {};
        if (chunk.rock.spills(way))
            bond_to_next(volume, way.sign > 0 ? position : way.from(position), way.axis);
    }
    for (SlicedTask task = bond_to_partners(volume, position); task.step();) co_yield {};
    // The contacts that other volumes make with this chunk.
    const VolumeFinder::Volumes partners = partners_of(volume, position);
    for (const VolumeView* partner : partners) {
        if (!makes_contacts(*partner, volume)) continue;
        const VoxelBox near = VoxelMap(volume.frame(), partner->frame()).box(voxels_of(position));
        std::vector<ChunkPos> chunks;
        chunks_of(near.grown(1) & partner->bounds())
            .descend(
                [&](const ChunkBox& box) { return partner->side(voxels_of(box)) != Side::air; },
                [&](ChunkPos at) { chunks.push_back(at); });
        for (const ChunkPos at : chunks) {
            for (SlicedTask task = bond_to_partners(*partner, at); task.step();) co_yield {};
            co_yield {};
        }
    }
}

}  // namespace karst::detail
