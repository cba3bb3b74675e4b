#pragma once

#include <map>
#include <optional>

#include <karst/digger.hpp>

#include "rules/aim.hpp"
#include "rules/editor.hpp"
#include "rules/pace.hpp"

namespace karst::detail {

/// The players. Every edit passes through here, and one that has an author gets their rules.
class Diggers {
public:
    Diggers(const VolumeSet& volumes, Editor& editor, Journal& journal)
        : volumes_(volumes), editor_(editor), journal_(journal) {}

    Result<AuthorId> add(const DiggerDef& def);
    void remove(AuthorId author);

    const DiggerDef& def(AuthorId author) const { return players_.at(author).def; }
    Result<> set_def(AuthorId author, const DiggerDef& def);
    double supply(AuthorId author) const { return players_.at(author).supply; }
    Result<> set_supply(AuthorId author, double supply);
    Result<> place(AuthorId author, const Capsule& body, WorldPos eye);

    Result<EditResult> use(AuthorId author, const ToolRequest& request);
    Result<Target> target(AuthorId author, const ToolRequest& request);

    Result<EditResult> edit(const Edit& edit, const EditOptions& options);
    Result<EditResult> preview(const Edit& edit, const EditOptions& options);
    /// Forward is a redo.
    Result<EditResult> step(Direction direction, std::optional<AuthorId> author);

private:
    struct Player {
        DiggerDef def;
        std::optional<Stance> stance;
        double supply = 0;
        Pace pace;
    };

    /// A plan that the author's rules allow, and what it does to their supply.
    struct Allowed {
        Plan plan;
        double supply_change = 0;
    };

    Result<Allowed> allow(const Edit& edit, const EditOptions& options);
    Result<Target> aim(const Player& player, const ToolRequest& request) const;
    Result<EditResult> use_now(AuthorId author, const ToolRequest& request);
    void change_supply(AuthorId author, double supply);

    const VolumeSet& volumes_;
    Editor& editor_;
    Journal& journal_;
    std::map<AuthorId, Player> players_;
    AuthorId last_;
};

}  // namespace karst::detail
