#pragma once

#include <string>
#include <variant>

#include "game/session.hpp"

namespace karst::cli {

enum class ExitStatus { success = 0, command_failed = 1, could_not_start = 2 };

enum class SaveVerb { list, verify, migrate, restore, backup, copy, kept, import, prune };

enum class CacheVerb { show, prune };

struct BotsDef {
    int count = 10;
    int light = 0;  ///< Of those, how many keep no world.
    double seconds = 60, digs_per_second = 2;
    std::uint64_t seed = 0;
};

/// How a server serves browsers. With no address, it does not.
struct WebOptions {
    std::string address, certificate, key, proxy, page;
    std::vector<std::string> origins;
};

/// The command line. Paths are empty where none was given.
struct Options {
    game::Role role = game::Role::local;
    std::optional<SaveVerb> verb;         ///< Of `karst save`, which has no role.
    std::optional<CacheVerb> cache_verb;  ///< Of `karst cache`, likewise.
    bool json = false;
    std::string scene, script, identity;
    std::string inspected;  ///< Of `karst inspect`, which has no role.
    std::string encoding;   ///< Likewise.
    std::string pack;       ///< What `karst bake` writes.
    game::SaveDef save;
    bool has_default_save = false;  ///< In place of `save.place`.
    std::string other_save;         ///< What a verb restores, or copies to.
    std::string journal;  ///< In which a verb looks for kept changes, if not the save's own.
    PruneOptions prune;   ///< Its `kept` is also what `import` takes.
    std::string address = QuicDef{}.address;  ///< To listen on, or to join.
    game::ServeDef serving;                   ///< A client's password is here too.
    std::string metrics;                      ///< The address at which to serve them.
    bool has_open_metrics = false;
    WebOptions web;
    bool predicts = true;
    std::optional<BotsDef> bots;
    int threads = 0;
    double lag_milliseconds = 0, loss_percent = 0;
};

/// Gives a status if the program has nothing more to do: it has printed its help, or a fault.
std::variant<Options, ExitStatus> parse_options(int count, const char* const* arguments);

/// Reads the scene, and finds its default save if that is wanted.
Result<game::HostDef> host_of(const Options& options);

/// Of a server or a client.
Result<QuicDef> link_of(const Options& options);

}  // namespace karst::cli
