#pragma once

#include "editor/footing.hpp"

// Moving, scaling, dropping and removing any number of things. Each call that takes a level is one
// step.
namespace karst::editor {

/// `to` has a transform for each thing. The label begins with `verb`.
Result<> place_things(Level& level, const std::string& verb, Things things,
                      std::span<const Transform> to);
Result<> remove_things(Level& level, Things things);

/// Finds the height at which some things rest as one, wherever they are put.
class Landing {
public:
    /// They land on the ground, and on those other volumes that are not hidden. It is valid until
    /// the level changes.
    /// `underside` is that of any which are not there yet.
    Landing(Level& level, Things things, Underside underside = {});

    /// How far up they must go to rest, once they are moved by `offset`. None over nothing.
    std::optional<double> rise(Vec3 offset) const;
    /// The Y of their lowest point.
    double bottom() const { return underside_.bottom(); }

private:
    const World& world_;
    std::vector<SceneItem> others_;
    Ground terrains_;
    Underside underside_;  ///< From the world's origin.
};

/// Each thing by itself, and each whole group as one. Terrains stay.
Result<> drop_things(Level& level, Things things);

/// A stretch along three axes.
struct Scaling {
    /// About the middle of their bottom, along the axes of a single thing or else the world's.
    static Scaling of(Level& level, Things things);

    WorldPos position_of(const SceneItem& thing) const;
    /// Along the thing's own axes. A model keeps its proportions.
    Vec3 factors_of(const SceneItem& thing) const;

    Transform frame;
    Vec3 factors = {1, 1, 1};
};
/// Whether it has a size: a volume or a lake.
bool has_size(const SceneItem& thing);
/// The sculpting of a block or a model is scaled with it, if that keeps its proportions.
Result<> scale_things(Level& level, Things things, const Scaling& scaling);

}  // namespace karst::editor
