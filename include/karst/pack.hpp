#pragma once

#include <functional>
#include <map>
#include <string>

#include <karst/export.h>
#include <karst/layout.hpp>
#include <karst/result.hpp>
#include <karst/storage.hpp>

// A level as one block of bytes, which needs no importer. World::bake makes one.

namespace karst {

/// Settings for World::bake.
struct BakeOptions {
    std::map<std::string, Bytes> data;  ///< The game's own files, to be stored in the pack.
    /// Called on the caller's thread with the fraction done, 0 to 1. Return false to cancel: the
    /// bake then fails with not_allowed.
    std::function<bool(double)> progress;
};

/// A baked level, as read_pack returns it.
struct Pack {
    Layout layout;                      ///< Ready for World::create.
    std::map<std::string, Bytes> data;  ///< What BakeOptions::data held.
};

/// Whether the bytes begin as a pack does.
KARST_API bool is_pack(ByteView bytes);
/// Decodes a pack, and keeps no pointer into `bytes`. corrupt_data if they are damaged.
KARST_API Result<Pack> read_pack(ByteView bytes);

}  // namespace karst
