#pragma once

#include <karst/fields.hpp>
#include <karst/layout.hpp>

#include "output.hpp"

// Definitions cross as objects with the field table's names, in camel case.
namespace karst::web {

/// Sets the fields that `in` has, and leaves the others.
void read_fields(const Input& in, const FieldRef& field);
Output fields_of(const FieldView& field);
Output palette_of(std::span<const MaterialDef> palette);

/// Null if it is absent.
std::shared_ptr<const Heightmap> read_heightmap(const Input& in);
std::shared_ptr<const TriangleMesh> read_mesh(const Input& in);
/// What `in` leaves out stays as it is in `def`.
VolumeDef read_volume(const Input& in, VolumeDef def = {});
Layout read_layout(const Input& in);

}  // namespace karst::web
