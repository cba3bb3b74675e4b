#pragma once

#include <memory>

#include "input.hpp"

namespace karst::web {

/// A storage in memory that starts with `entries`, and passes each commit on to `commit`, since a
/// browser's own storage cannot be waited for. Null if `in` is absent.
std::unique_ptr<Storage> read_storage(const Input& in);

}  // namespace karst::web
