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

/// What World::create does with a save that was made for different ground than the layout has.
enum class LayoutChange {
    refuse,     ///< Fails with `incompatible`, and names the setting that differs.
    set_aside,  ///< Archives the whole old save under a number, and starts afresh.
    migrate,    ///< Applies the saved edits to the new ground, and archives the old volumes.
};

/// When and how a world writes to WorldOptions::storage.
struct SaveOptions {
    /// As `interval`, it turns autosave off.
    static constexpr double never = std::numeric_limits<double>::infinity();

    /// The autosave delay: seconds from a change to its save, and between retries. It runs by the
    /// world's clock or by real time, whichever is faster.
    double interval = 3;
    LayoutChange on_layout_change = LayoutChange::refuse;  ///< For a save made with another layout.
    /// This world's name, up to 255 bytes, if several worlds share the storage; it then leaves the
    /// others' volumes alone. Empty: the whole storage is this world's.
    std::string shard;
    /// A second storage that takes the changes while the main one fails or is slow, so that they
    /// survive a crash. Use one journal for each world and storage, on a local disk.
    Storage* journal = nullptr;
    std::string journal_name = "the journal";  ///< What error messages call the journal.
    /// Once this many interiors are saved, a player who has none cannot get one.
    int max_interiors = 4096;
    /// Once this many SetAside groups exist, a change of layout is refused until one is pruned.
    int max_set_aside = 100;
};

/// One volume of a save, as list_save reports it.
struct SavedVolume {
    /// Whether a saved volume is in play.
    enum class State {
        loaded,    ///< Its shard loads it at the next start.
        unloaded,  ///< Stored until a world calls World::load_volume.
        removed,   ///< A volume of the layout that was removed in play, and stays away.
    };

    std::string name;             ///< Its VolumeDef::name.
    State state = State::loaded;  ///< As of the last save.
    std::string shard;            ///< The SaveOptions::shard of the world that saved it last.
    /// Edited chunks, and plants added or removed one by one.
    std::int64_t chunks = 0, plants = 0;
};

/// An archived group of volumes that a change of layout or a restore has replaced.
struct SetAside {
    int number = 0;      ///< For restore_save. Groups are numbered from 1, oldest first.
    std::string reason;  ///< Why they were replaced, for the user.
    std::vector<SavedVolume> volumes;  ///< As they were when they were replaced.
};

/// Changes that could not be saved, because another world had taken their volume or written their
/// keys.
struct KeptChanges {
    std::uint32_t number = 0;  ///< For import_kept and PruneOptions::kept.
    std::string reason;        ///< Why they could not be saved, for the user.
    /// The volume names and World::set_data keys affected.
    std::vector<std::string> volumes, data_keys;
};

/// What `prune_save` erases for good.
struct PruneOptions {
    /// Erases all SetAside groups except this many of the newest. Unset: erases none.
    std::optional<int> keep_set_aside;
    /// Erases the interiors that no world has loaded, and that have at most this many edited
    /// chunks. Unset: erases none.
    std::optional<std::int64_t> interiors_up_to;
    std::vector<std::string> volumes;  ///< Unloaded volumes or interiors, by name.
    std::vector<std::uint32_t> kept;   ///< Kept changes, by number.
};

/// What `prune_save` erased.
struct Pruned {
    /// How many groups, volumes and kept changes.
    std::int64_t set_aside = 0, volumes = 0, kept = 0;
    std::int64_t bytes = 0;  ///< The total size of the erased keys and values.
};

/// A save's table of contents, from list_save.
struct SaveContents {
    int format = 0;  ///< The version of the save format; 0 if the storage is empty.
    std::vector<SavedVolume> volumes;    ///< Of all shards, without those that are set aside.
    std::vector<std::string> data_keys;  ///< The keys that World::set_data has stored.
    std::vector<SetAside> set_aside;     ///< What restore_save can bring back.
};

// These work on a save with no world.

/// Lists what a save holds, and changes nothing.
KARST_API Result<SaveContents> list_save(Storage& save);

/// Reads the whole save, and returns a line of text for each fault: none if the save is sound.
KARST_API Result<std::vector<std::string>> verify_save(Storage& save);

/// Copies a whole save into an empty storage. No world opens a copy that was interrupted.
KARST_API Result<> copy_save(Storage& from, Storage& to);

/// Brings back the SetAside group with this number. What it replaces is set aside in turn. in_use
/// if a world has one of the volumes.
KARST_API Result<> restore_save(Storage& save, int number);
/// The same for the volumes and data of a backup.
KARST_API Result<> restore_save(Storage& save, Storage& backup);

/// Erases parts of a save for good. in_use if a world has a volume that `options` names.
KARST_API Result<Pruned> prune_save(Storage& save, const PruneOptions& options);

/// Copies a journal's unsaved changes into an empty one, if they come after what the save has, and
/// gives whether it did. By this a program finds the journal of a save that was moved or copied.
KARST_API Result<bool> adopt_journal(Storage& save, Storage& from, Storage& to);

/// Lists the kept changes in a journal. For a world that has no journal, pass its save.
KARST_API Result<std::vector<KeptChanges>> list_kept(Storage& journal);

/// Applies kept changes on top of the save, and then erases them from the journal, which may be the
/// save itself. in_use if a world has one of their volumes.
KARST_API Result<> import_kept(Storage& save, Storage& journal, std::uint32_t number,
                               const Generators& generators = {});

}  // namespace karst
