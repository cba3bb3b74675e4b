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

struct BakeOptions {
    std::map<std::string, Bytes> data;  ///< The game's own, to go along.
    /// Called on the caller's thread with the share that is done, 0 to 1. If it gives false, the
    /// bake fails with not_allowed.
    std::function<bool(double)> progress;
};

struct Pack {
    Layout layout;
    std::map<std::string, Bytes> data;
};

/// Whether the bytes begin as a pack does.
KARST_API bool is_pack(ByteView bytes);
/// It keeps no pointer into the bytes.
KARST_API Result<Pack> read_pack(ByteView bytes);

}  // namespace karst
