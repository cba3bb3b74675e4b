#include "stream/piece_source.hpp"

#include "mesh/conventions.hpp"
#include "volume/voxel_difference.hpp"

namespace karst::detail {

PieceSource::PieceSource(const VolumeState& volume, const PieceRequest& order,
                         const MeshSettings& settings)
    : PieceSource(volume,
                  order.id.level > 0 || order.shape(settings.style.style).has_seam()
                      ? &volume.coarse_levels()
                      : nullptr,
                  order, settings) {}

PieceSource::PieceSource(const VolumeView& volume, const CoarseLevels* levels,
                         const PieceRequest& order, const MeshSettings& settings)
    : id_(order.id),
      shape_(order.shape(settings.style.style)),
      settings_(settings),
      reads_blend_(settings.has_weights() || settings.only_changes),
      is_object_(volume.traits().is_object) {
    shape_.for_each_read([&](int level, const VoxelBox& box) {
        hold(volume, levels, level, box.grown(settings.for_collision ? 0 : visual_margin(volume)));
    });
    const std::shared_ptr<const AppearanceDef>& looks = volume.appearance();
    if (!looks ||
        (settings.for_collision && !looks->appearance.outside && !looks->appearance.inside))
        return;
    looks_ = looks;
    const Remnant* remnant = volume.remnant();
    origin_ = (corner_of(shape_.box.min) - volume.frame().centre()) * volume.frame().voxel_size() +
              (remnant != nullptr ? remnant->offset : Vec3{});
}

bool PieceSource::is_trimmed_alike() const {
    return !nearby_ || std::ranges::all_of((*nearby_)[1], &NearbyVolume::has_own_layers);
}

std::unique_ptr<Surroundings> PieceSource::surroundings() const {
    const LevelSource& own = *this;
    return nearby_ ? std::make_unique<Surroundings>(*nearby_, shape_, own) : nullptr;
}

Mesh PieceSource::mesh(Mesher& mesher) const {
    return mesher.mesh(shape_, *this, settings_, surroundings().get());
}

Mesh PieceSource::mesh_both(Mesher& mesher, Mesh& visuals) const {
    return mesher.mesh_both(shape_, *this, settings_, *visual_settings_, visuals,
                            surroundings().get());
}

Mesh PieceSource::mesh(Mesher& mesher, PieceHoles& holes) const {
    if (looks_ || (is_object_ && !settings_.for_collision)) return mesh_object(mesher);
    if (!settings_.only_changes) return mesh(mesher);
    if (chunks_.empty() || shape_.level > 0) return {};
    Grid grid;
    grid.reset(shape_.grid_box());
    read(0, grid);
    const VoxelDifference changes(grid, *bases_[1]);
    for (int i = 0; i < chunk_side * chunk_side; ++i) {
        holes[i] = changes.has_hole(shape_.box.min + VoxelPos{i % chunk_side, 0, i / chunk_side},
                                    chunk_side);
    }
    return mesher.mesh(grid, settings_, changes.marks(), surroundings().get());
}

Mesh PieceSource::mesh_object(Mesher& mesher) const {
    if (side(0, shape_.grid_box()) != Side::either) return {};
    const bool is_collision = settings_.for_collision;
    Grid now;
    now.reset(shape_.grid_box().grown(is_collision ? 0 : 1));
    read(0, now);
    const std::unique_ptr<Surroundings> around = surroundings();
    std::vector<Exposure> exposures;
    if (!looks_) return mesher.mesh_object(now, nullptr, settings_, around.get(), exposures);

    const Base& first = bases_[1]->pristine();
    const bool is_whole = chunks_.empty() && &first == bases_[1].get();
    Grid sampled;
    if (!is_whole) {
        sampled.reset(now.box());
        first.sample(sampled.view());
    }
    const Grid& pristine = is_whole ? now : sampled;
    MeshSettings plainly{settings_.voxel_size, settings_.style};
    plainly.style.shading = Shading::smooth;
    plainly.for_collision = is_collision;
    const Mesh plain = is_collision
                           ? mesher.mesh(now, plainly, {}, around.get())
                           : mesher.mesh_object(now, &pristine, plainly, around.get(), exposures);
    return dress(plain, looks_->appearance,
                 {now, pristine, shape_.box.min, settings_.voxel_size, origin_, is_collision,
                  !is_collision && shades_flat(settings_.style), settings_.output,
                  is_collision || settings_.style.style == Style::blocky, exposures});
}

Transform transform_of(const PieceId& piece, const Frame& frame, const MeshOutput& output) {
    return converted(
        {frame.to_world(corner_of(finer<VoxelSpace>(voxels_of(piece), piece.level).min)),
         frame.transform().rotation},
        output);
}

Piece PieceSource::place(Mesh mesh, const VolumeView& volume) const {
    const Frame& frame = volume.frame();
    // The centre of a coarser neighbour's second voxel is three of the piece's own beyond its side,
    // and trimming may move a vertex there by most of such a voxel.
    // An edge of an object may lie as far out.
    const int reach = (shape_.box.size().x + (nearby_ || is_object_ ? 5 : 3)) << shape_.level;
    return {id_,
            transform_of(id_, frame, settings_.output),
            reach * frame.voxel_size() * settings_.output.units_per_metre,
            std::move(mesh),
            {volume.shared_palette(), &volume.palette().materials()},
            volume.collision_layer()};
}

void PieceSource::hold(const VolumeView& volume, const CoarseLevels* levels, int level,
                       const VoxelBox& box) {
    std::shared_ptr<const Base>& base = bases_[level - shape_.level + 1];
    const bool is_first_box = base == nullptr;
    if (is_first_box) base = level == 0 ? volume.shared_base() : levels->base(level);
    if (levels != nullptr && !levels->may_have_edits(level, box)) return;
    chunks_of(box).for_each([&](ChunkPos at) {
        ChunkRef chunk = level > 0                ? levels->find(level, at)
                         : settings_.only_changes ? volume.edits().pinned(at)
                                                  : volume.chunk_at_hand(at);
        const auto is_it = [&](const Held& held) {
            return held.level == level && held.position == at;
        };
        if (!chunk || (!is_first_box && std::ranges::any_of(chunks_, is_it))) return;
        chunks_.reserve(8);
        chunks_.push_back({level, at, std::move(chunk)});
    });
}

Side PieceSource::side(int level, const VoxelBox& box) const {
    const ChunkBox chunks = chunks_of(box);
    int emptied = 0;
    for (const Held& held : chunks_) {
        if (held.level != level || !chunks.contains(held.position)) continue;
        if (held.chunk != uniform_chunk(0)) return Side::either;
        ++emptied;
    }
    if (emptied == 0) return bases_[level - shape_.level + 1]->side(box);
    return emptied == chunks.count() ? Side::air : Side::either;
}

void PieceSource::read(int level, Grid& grid) const {
    const ChunkBox chunks = chunks_of(grid.box());
    const auto is_in_box = [&](const Held& held) {
        return held.level == level && chunks.contains(held.position);
    };
    if (static_cast<double>(std::ranges::count_if(chunks_, is_in_box)) < chunks.count()) {
        bases_[level - shape_.level + 1]->sample(reads_blend_ ? grid.view_with_blend()
                                                              : grid.view());
    }

    for (const Held& held : chunks_) {
        if (!is_in_box(held)) continue;
        grid.view().copy_from(held.position, *held.chunk);
        if (reads_blend_) grid.copy_blend_from(held.position, *held.chunk);
    }
}

}  // namespace karst::detail
