#pragma once

#include <span>
#include <vector>

#include <karst/edit.hpp>

#include "rules/stamps.hpp"
#include "rules/strokes.hpp"
#include "volume/volume_set.hpp"

namespace karst::detail {

/// A request's share of one volume.
struct ResolvedEdit {
    VolumeId volume;
    VoxelEdit edit;
    bool reads_neighbours = false;  ///< If so, it alone does not tell what it does.
};

/// What an edit that names a volume may change.
enum class Scope {
    volume,
    /// If that is part of the one ground, all other parts too that are no objects.
    ground
};

/// What a request is resolved against.
struct ResolveContext {
    VolumeId only_volume;
    std::span<const Capsule> bodies;  ///< No rock goes into these.
    HeldSteps held_steps;
    bool has_author = false;  ///< If so, it keeps the lowest layer of a terrain.
    Scope scope = Scope::volume;
    bool is_restoring = false;  ///< Of a paste; see `restores`.
};

/// Turns an edit in world space into one for each volume that it touches.
class Resolver {
public:
    Resolver(const VolumeSet& volumes, std::int64_t max_voxels)
        : volumes_(volumes), max_voxels_(static_cast<double>(max_voxels)) {}

    /// The edit has passed its check. A volume that lacks its material is left out.
    Result<std::vector<ResolvedEdit>> resolve(const Edit& edit, const ResolveContext& setting);
    Result<> check_size(double voxels) const;

private:
    /// The boxes of the edit's shapes, as if the volume had no end.
    Result<std::vector<VoxelBox>> measure(const Edit& edit, const Frame& frame);
    Result<VoxelEdit> resolve_for(const Edit& edit, const VolumeState& volume,
                                  const ResolveContext& setting);
    Result<std::vector<ResolvedEdit>> resolve_paste(const Paste& paste, ResolveContext setting);
    /// In order of id: all that it may touch, and one of those with the largest voxels.
    Result<std::vector<const VolumeState*>> candidates(const Edit& edit,
                                                       const ResolveContext& setting);
    Result<> check_material(const Edit& edit, std::span<const VolumeState* const> touched) const;
    Result<std::vector<const VolumeState*>> volumes_touched(const Edit& edit,
                                                            const ResolveContext& setting);

    const VolumeSet& volumes_;
    double max_voxels_;
    Stamps stamps_;
};

/// An explosion has its sphere, and a brush none.
std::vector<Shape> shapes_of(const Edit& edit);
/// Whether it is a dig or an explosion.
bool digs(const Edit& edit);
/// Whether it may turn rock into air, and whether it may turn air into rock.
bool may_remove_rock(const Edit& edit);
bool may_add_rock(const Edit& edit);
/// The material that the edit names; empty if none.
std::string_view material_of(const Edit& edit);

}  // namespace karst::detail
