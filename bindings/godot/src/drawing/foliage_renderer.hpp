#pragma once

#include "drawing/piece_renderer.hpp"

namespace karst::godot {

/// Draws each plot of plants as a MultiMesh.
class FoliageRenderer {
public:
    FoliageRenderer(gd::Node3D parent, const VolumeSync& nodes)
        : parent_(std::move(parent)), nodes_(nodes) {}

    void set_plot(const Volume& volume, const Plot& plot);
    void remove_plot(const PlotId& id) { plots_.erase(id); }

private:
    /// For a type with no model. It is centred on its origin.
    gd::CylinderMesh cone_of(const FoliageDef& type);

    gd::Node3D parent_;
    const VolumeSync& nodes_;
    std::map<std::pair<std::array<double, 3>, double>, gd::CylinderMesh> cones_;
    std::map<PlotId, std::pair<gd::Mesh, Drawn>> plots_;
};

}  // namespace karst::godot
