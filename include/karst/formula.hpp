#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <karst/export.h>
#include <karst/ground.hpp>
#include <karst/result.hpp>

namespace karst {

/// What is wrong in a formula, and where.
struct FormulaMistake {
    Error error;                       ///< Its message does not name the place.
    std::optional<std::size_t> biome;  ///< An index into Terrain::biomes. None: Terrain::formula.
    std::size_t offset = 0;            ///< In bytes from the start of that formula.
    int line = 1, column = 1;          ///< Both from 1. Columns count characters.
};

/// Finds the first mistake in the formulas of a terrain and its biomes, for an editor to point at.
/// `materials` are the names in its palette. A world refuses such a terrain by itself.
KARST_API std::optional<FormulaMistake> check_formulas(const Terrain& terrain,
                                                       std::span<const std::string_view> materials);

}  // namespace karst
