#pragma once

#include <map>
#include <optional>

#include <karst/digger.hpp>

#include "rules/editor.hpp"

namespace karst::detail {

/// The players' tools: where each player is, and what their aim meets.
class Diggers {
public:
    Diggers(const VolumeSet& volumes, Editor& editor) : volumes_(volumes), editor_(editor) {}

    Result<AuthorId> add(const DiggerDef& def);
    void remove(AuthorId author) { players_.erase(author); }

    Result<> place(AuthorId author, const Capsule& body, WorldPos eye);
    Result<EditResult> use(AuthorId author, const ToolRequest& request);

private:
    struct Player {
        DiggerDef def;
        std::optional<Capsule> body;
        WorldPos eye;
    };

    const VolumeSet& volumes_;
    Editor& editor_;
    std::map<AuthorId, Player> players_;
    AuthorId last_;
};

}  // namespace karst::detail
