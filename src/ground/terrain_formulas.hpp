#pragma once

#include <optional>

#include <karst/layout.hpp>

#include "field/palette.hpp"
#include "formula/program.hpp"
#include "ground/heights.hpp"

namespace karst::detail {

/// The formulas of a terrain and its biomes as one, in metres from the volume's centre.
struct TerrainFormulas {
    formula::Program density;
    /// If the ground has no overhang by the very form of its density.
    std::optional<formula::Program> height;
    formula::Program weights;  ///< One result for each biome, from 0 to 1.
    /// An id in the palette, or 0 for that of the layers. None if it is always 0.
    std::optional<formula::Program> material;
};

inline bool has_formulas(const Terrain& terrain) {
    return !terrain.formula.empty() || !terrain.biomes.empty();
}

/// `def` is a complete terrain.
Result<TerrainFormulas> compile_formulas(const VolumeDef& def, const Palette& palette);

std::shared_ptr<const Heights> make_formula_heights(formula::Program height);

}  // namespace karst::detail
