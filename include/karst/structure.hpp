#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <karst/export.h>
#include <karst/geometry.hpp>
#include <karst/ids.hpp>
#include <karst/result.hpp>

namespace karst {

namespace detail {
struct WorldParts;
}

/// Which of a material's two strengths a load comes nearer to.
enum class Stress {
    tension,      ///< The rock is pulled, bent or sheared.
    compression,  ///< The rock is crushed.
};

/// The load on one cell of rock, where it is greatest.
struct Load {
    VolumeId volume;      ///< Whose rock it is. Zero if there is no rock.
    WorldPos place = {};  ///< The centre of the box around the cell's rock.
    Vec3 size = {};       ///< That box's full edge lengths in metres, along the volume's axes.
    /// The stress as a share of the strength: above 1 the rock breaks, once an edit disturbs it.
    /// It is 0 for a material that has no strength.
    double share = 0;
    Stress stress = Stress::tension;  ///< Which strength `share` is of.
};

/// Overloaded rock is about to break, or has broken.
struct StressEvent {
    /// Which of the two it is.
    enum class Kind {
        warning,  ///< Play a creak and some dust. A prop or an undo can still prevent the break.
        broke,    ///< The crack has been made. Events::edited has its rock, and what fell.
    };

    Kind kind = Kind::warning;        ///< Each break has a warning in an earlier update.
    AuthorId author;                  ///< The digger that caused it; zero for the game itself.
    VolumeId volume;                  ///< The volume that cracks.
    WorldPos place = {};              ///< The middle of the crack.
    MaterialId material;              ///< The material to take colours and sounds from.
    double share = 0;                 ///< As in Load; above 1.
    Stress stress = Stress::tension;  ///< Which strength was passed.
    double seconds = 0;               ///< For a warning: the time until the break.
};

/// A handle to the loads in a world's rock. It is cheap to copy. Only the authority has a solver:
/// on a client the calls fail with not_authority, and once the world is destroyed with not_found.
class KARST_API Structure {
public:
    /// The load on the rock at a point, or within a voxel of it. The call solves that structure and
    /// waits. It breaks nothing.
    Result<Load> load_at(WorldPos point) const;
    /// The cells in a region that bear a load, as they were last solved, for a stress view. Rock is
    /// solved in the updates after an edit near it, or after `survey`.
    Result<std::vector<Load>> loads_in(const Bounds& region) const;
    /// Has the next updates solve whatever is unsolved in a region. It breaks nothing. too_large if
    /// the region holds over 16,384 chunks of surface.
    Result<> survey(const Bounds& region);
    /// Solves now all that waits to be solved, for a program whose time runs faster than the clock.
    /// Warnings and breaks still come in updates.
    void finish_solving();
    /// Whether anything is yet to be solved, or to break after its warning.
    bool is_solving() const;

private:
    friend class World;
    explicit Structure(std::weak_ptr<detail::WorldParts> world) : world_(std::move(world)) {}
    std::weak_ptr<detail::WorldParts> world_;
};

}  // namespace karst
