#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <karst/export.h>
#include <karst/generator.hpp>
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
    /// Takes the changes while the storage fails or is slow, so that they outlast a crash. It
    /// belongs to this world of this storage alone, and is best on this machine's own disk.
    Storage* journal = nullptr;
    std::string journal_name = "the journal";  ///< What messages call it.
    /// Past so many saved interiors, a player who has none is refused one.
    int max_interiors = 4096;
    /// Past so many groups that are set aside, a change of layout is refused until one is pruned.
    int max_set_aside = 100;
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

/// Changes that could not be saved, because another world had taken their volume or their keys.
struct KeptChanges {
    std::uint32_t number = 0;
    std::string reason;
    std::vector<std::string> volumes, data_keys;
};

/// What `prune_save` erases for good.
struct PruneOptions {
    /// All that is set aside, but for the newest so many groups. None: nothing of that.
    std::optional<int> keep_set_aside;
    /// The interiors that no world has loaded, of so many edited chunks or fewer. None: no
    /// interior.
    std::optional<std::int64_t> interiors_up_to;
    std::vector<std::string> volumes;  ///< Unloaded volumes or interiors, by name.
    std::vector<std::uint32_t> kept;   ///< Kept changes, by number.
};

struct Pruned {
    std::int64_t set_aside = 0, volumes = 0, kept = 0;
    std::int64_t bytes = 0;  ///< Of the keys and values.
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

/// in_use if a world has a volume that `options` names.
KARST_API Result<Pruned> prune_save(Storage& save, const PruneOptions& options);

/// Those in a journal. A world that has no journal keeps them in its save.
KARST_API Result<std::vector<KeptChanges>> list_kept(Storage& journal);

/// Lays kept changes over what the save has now, and then erases them from the journal, which may
/// be the save itself. in_use if a world has one of their volumes.
KARST_API Result<> import_kept(Storage& save, Storage& journal, std::uint32_t number,
                               const Generators& generators = {});

}  // namespace karst
