#pragma once

#include <filesystem>
#include <memory>

#include <karst/storage.hpp>

namespace karst {

/// Opens the save in `file`, or starts one if there is no such file. A file that is empty, damaged,
/// of another kind or in use by another writer is refused and left as it is.
Result<std::unique_ptr<Storage>> open_sqlite(const std::filesystem::path& file);

}  // namespace karst
