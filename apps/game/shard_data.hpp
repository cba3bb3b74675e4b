#pragma once

#include <string>

#include "game/hosted_world.hpp"

namespace karst::game {

/// What the programs themselves keep in a save, as text, apart from that of other shards.
class ShardData {
public:
    /// It must stay where it is.
    explicit ShardData(HostedWorld& hosted);

    /// Ends a name that must differ from those of other shards. Empty for a world that is none.
    const std::string& suffix() const { return suffix_; }

    /// Empty if there is none.
    Result<std::string> read(std::string_view name) const;
    /// It does nothing if there is no save.
    void write(std::string_view name, std::string_view text);

private:
    std::string key_of(std::string_view name) const;

    HostedWorld& hosted_;
    std::string suffix_;
};

}  // namespace karst::game
