#pragma once

#include "save/stored_layout.hpp"

// Release 1 read many heightmaps and models otherwise than they are read now: some wrongly, and
// most models with other last digits. So what it stored of such ground must fit without being
// equal.
namespace karst::detail {

/// A setting that saves and exported edits have had since then, if their ground is from a file.
inline const std::string imports_key = "imports";

/// Adds that setting to `settings`, if the ground calls for it.
void mark_imports(const Settings& ground, Settings& settings);

/// Whether the ground is from a file, and the two differ in that, or in what its reader decides.
bool differ_as_imports(const Settings& then, const Settings& now);
/// With weight maps that have hard edges, as all had then.
Settings without_blending(Settings ground);
/// Whether they differ only in the last digits of numbers, and in the hash of a mesh.
bool are_nearly_equal(Settings then, Settings now);
bool are_nearly_equal(const TriangleMesh& then, const TriangleMesh& now);

}  // namespace karst::detail
