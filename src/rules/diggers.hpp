#pragma once

#include <map>
#include <optional>

#include <karst/digger.hpp>

#include "rules/aim.hpp"
#include "rules/editor.hpp"
#include "rules/interiors.hpp"
#include "rules/pace.hpp"

namespace karst::detail {

/// The players. Every edit passes through here, and one that has an author gets their rules.
class Diggers final : ChangeListener {
public:
    Diggers(VolumeSet& volumes, Editor& editor, EventQueue& events, Interiors& interiors)
        : ChangeListener(volumes), editor_(editor), events_(events), interiors_(interiors) {}

    /// A plan that the author's rules allow, and what it does to their supply.
    struct Allowed {
        Edit edit;
        Plan plan;
        double supply_change = 0;
    };

    Result<AuthorId> add(const DiggerDef& def, std::string_view owner);
    /// For a client, whose player has the id that the server gave.
    void adopt(AuthorId author) { players_[author]; }
    void remove(AuthorId author);

    const DiggerDef& def(AuthorId author) const { return players_.at(author).def; }
    Result<> set_def(AuthorId author, const DiggerDef& def);
    double supply(AuthorId author) const { return players_.at(author).supply; }
    Result<> set_supply(AuthorId author, double supply);
    Result<> place(AuthorId author, const Capsule& body, WorldPos eye);
    const std::optional<Stance>& stance(AuthorId author) const {
        return players_.at(author).stance;
    }
    VolumeId interior(AuthorId author) const { return players_.at(author).interior; }
    /// Those that are empty, and whose owner has gone.
    void unload_idle_interiors();

    Result<EditResult> use(AuthorId author, const ToolRequest& request);
    /// Where a player far away saw themselves, and their aim meet the ground.
    struct View {
        std::optional<Stance> stance;
        Caster cast;
    };
    /// For a caller that keeps the pace itself.
    Result<EditResult> use_now(AuthorId author, const ToolRequest& request, const View& view);
    /// What that would do with a tool that aims.
    Result<Allowed> rehearse(AuthorId author, const ToolRequest& request, const View& view);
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
        std::string owner;
        VolumeId interior;
        Stance outside;  ///< Where they went in from.
    };

    Result<Allowed> allow(const Edit& edit, const EditOptions& options);
    Result<Target> aim(const Player& player, const ToolRequest& request, const View& view) const;
    void change_supply(AuthorId author, double supply);
    /// Takes the interiors of others out of the plan.
    Result<> keep_own(const Player& player, Plan& plan) const;
    Result<EditResult> enter(AuthorId author, const ToolRequest& request);
    Result<EditResult> leave(AuthorId author);
    void teleport(AuthorId author, const Stance& to, VolumeId interior, bool enters);
    void placed(const VolumeState& volume, VolumeEvent::Kind how) override;

    Editor& editor_;
    EventQueue& events_;
    Interiors& interiors_;
    std::map<AuthorId, Player> players_;
    AuthorId last_;
};

}  // namespace karst::detail
