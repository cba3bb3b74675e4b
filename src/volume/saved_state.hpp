#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include <karst/storage.hpp>

// How a part of a world keeps small blobs in the same commit as the ground.
namespace karst::detail {

using SavedState = std::map<std::string, Bytes, std::less<>>;
/// None erases the key.
using StateWriter = std::function<void(const std::string& key, std::optional<Bytes> value)>;

}  // namespace karst::detail
