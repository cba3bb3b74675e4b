#pragma once

#include <memory>
#include <optional>

#include <karst/ids.hpp>
#include <karst/result.hpp>

#include "field/grid.hpp"
#include "field/sides.hpp"
#include "field/solid.hpp"

namespace karst::detail {

/// What a box of voxels is known to hold. `either` is always a right answer.
enum class Side { air, rock, either };

/// A volume before any edit: a pure function, safe on any thread. All outside its bounds is air.
class Base {
public:
    explicit Base(const Sides& sides) : sides_(sides), bounds_(sides.voxels()) {}
    virtual ~Base() = default;

    const Sides& sides() const { return sides_; }
    const VoxelBox& bounds() const { return bounds_; }

    /// The same ground in voxels 2^`level` times as large, with a band of distances of their own.
    virtual std::shared_ptr<const Base> coarser(int level) const = 0;

    /// The smallest box around the rock, as far as the base knows. Its faces can be anchors.
    virtual VoxelBox rock_bounds() const { return bounds_; }

    /// Holds all that is or can become rock.
    virtual VoxelBox room() const { return bounds_; }
    /// A box of that room which has the sides that the room has near the voxel. Empty if there is
    /// no room near it.
    virtual VoxelBox room_at(VoxelPos /*voxel*/) const { return bounds_; }
    /// Makes air of the distances of a box wherever there can be no rock.
    virtual void clip(const VoxelBox& box, Steps* distance) const {
        clip_distances(sides_, box, distance);
    }
    /// What a surface there would be made of, whose normal has `rise` as its Y. None if the base
    /// has no rule.
    virtual MaterialId surface_material(VoxelPos /*voxel*/, float /*rise*/) const { return {}; }
    /// Whether no plant grows by itself at a point, in voxels.
    virtual bool is_bare(Vec3 /*point*/) const { return false; }
    /// The part of a type's plants that grow at a point, in voxels: from 0 to 1.
    virtual float plant_share(FoliageId /*type*/, Vec3 /*point*/) const { return 1; }

    /// The solid whose surface is an object's outside: for a fragment, what it broke off.
    virtual const Base& pristine() const { return *this; }

    /// Much cheaper than sampling the box. It holds for the space between its voxels' centres too.
    Side side(const VoxelBox& box) const;
    /// A voxel's value does not depend on the box that it is asked for in.
    void sample(const GridView& out) const;
    ChunkRef chunk(ChunkPos position) const;
    /// The material, or 0 for air, if it is plain without sampling that all voxels are deep in it.
    /// It may ignore the bounds.
    virtual std::optional<std::uint8_t> uniform_material(const VoxelBox& /*box*/) const {
        return {};
    }

private:
    // These two may ignore the bounds.
    virtual Side unbounded_side(const VoxelBox& box) const = 0;
    virtual void sample_unbounded(const GridView& out) const = 0;

    Sides sides_;
    VoxelBox bounds_;
};

/// Voxels that are in memory, so that reading them cannot fail. Kernels take nothing else.
class Field {
public:
    virtual ~Field() = default;

    virtual const Base& base() const = 0;
    virtual ChunkRef chunk(ChunkPos position) const = 0;
    virtual Side side(const VoxelBox& box) const = 0;

    /// If there is one, no edit changes the voxels outside it, and their rock is an anchor.
    virtual const Solid* workable() const { return nullptr; }

    const VoxelBox& bounds() const { return base().bounds(); }
    /// Copies the distances and materials of a box.
    void read(const GridView& out) const;
    /// The voxels that can be other than deep air: the bounds, and the band around them.
    VoxelBox extent() const { return bounds().grown(band); }
};

/// A field for a search, which cannot say in advance what it will read. It pins each box before it
/// reads a chunk there, and ends if that fails. `side` needs no pin.
class PagedField : public Field {
public:
    virtual Result<> pin(const VoxelBox& box) const = 0;
};

}  // namespace karst::detail
