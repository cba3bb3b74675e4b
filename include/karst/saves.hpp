#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <karst/export.h>
#include <karst/storage.hpp>

namespace karst {

/// What a world does with a save that was made for other ground than its layout has now.
enum class LayoutChange {
    refuse,     ///< Fails with the setting that differs.
    set_aside,  ///< Keeps the old save whole under a number, and starts afresh.
    migrate,    ///< Lays what was changed over the new ground, and sets the old volumes aside.
};

struct SaveOptions {
    static constexpr double never = std::numeric_limits<double>::infinity();

    /// Seconds from a change to its save, and between tries: by the world's clock or the real one,
    /// whichever is faster.
    double interval = 3;
    LayoutChange on_layout_change = LayoutChange::refuse;
    /// Up to 255 bytes that tell this world from others in the same storage, whose volumes it then
    /// leaves alone. Empty: all of the storage is its own.
    std::string shard;
};

struct SavedVolume {
    enum class State { loaded, unloaded, removed };

    std::string name;
    State state = State::loaded;
    std::string shard;  ///< Of the world that saved it last.
    std::int64_t chunks = 0, plants = 0;
};

/// Volumes that a change of layout or a restore has replaced.
struct SetAside {
    int number = 0;  ///< From 1, oldest first.
    std::string reason;
    std::vector<SavedVolume> volumes;
};

struct SaveContents {
    int format = 0;  ///< 0 if the storage is empty.
    std::vector<SavedVolume> volumes;
    std::vector<std::string> data_keys;  ///< Of World::set_data.
    std::vector<SetAside> set_aside;
};

// These work on a save with no world.

KARST_API Result<SaveContents> list_save(Storage& save);

/// Reads all of it, and gives a line for each fault: none if it is sound.
KARST_API Result<std::vector<std::string>> verify_save(Storage& save);

/// Copies all of a save into an empty storage. No world opens a copy that was cut short.
KARST_API Result<> copy_save(Storage& from, Storage& to);

/// Brings back what was set aside, or the volumes and data of a backup. What they replace is set
/// aside in turn. in_use if a world has one of the volumes.
KARST_API Result<> restore_save(Storage& save, int number);
KARST_API Result<> restore_save(Storage& save, Storage& backup);

}  // namespace karst
