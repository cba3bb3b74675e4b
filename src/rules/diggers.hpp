#pragma once

#include <map>
#include <optional>

#include <karst/digger.hpp>

#include "rules/aim.hpp"
#include "rules/editor.hpp"
#include "rules/interiors.hpp"
#include "rules/place_rules.hpp"
#include "rules/player_registry.hpp"
#include "rules/tool_cooldown.hpp"

namespace karst::detail {

/// The players, and their rules: a layer above the editor, for the edits that have an author.
class Diggers {
public:
    Diggers(const VolumeSet& volumes, Editor& editor, EventQueue& events, Interiors& interiors,
            const ProtectedRegions& regions, PlayerRegistry& registry)
        : volumes_(volumes),
          editor_(editor),
          events_(events),
          interiors_(interiors),
          regions_(regions),
          registry_(registry) {}

    /// A plan that the author's rules allow, and what it does to their supply.
    struct Allowed {
        Edit edit;
        PlannedEdit plan;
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
    /// Grows with each change of the player's rules or supply.
    std::uint64_t revision(AuthorId author) const { return players_.at(author).revision; }
    Result<> place(AuthorId author, const Capsule& body, WorldPos eye);
    const std::optional<PlayerPose>& stance(AuthorId author) const {
        return players_.at(author).stance;
    }
    VolumeId interior(AuthorId author) const { return players_.at(author).interior; }
    /// Those that are empty, and whose owner has gone.
    void unload_idle_interiors();
    /// Puts those who are in a volume that has gone back where they went in.
    void send_out_of(VolumeId interior);

    /// From now on the player's pace goes by this clock, and not by the world's. It must last as
    /// long as the player.
    void set_clock(AuthorId author, std::function<double()> clock);
    ToolCooldown& pace(AuthorId author) { return players_.at(author).pace; }

    Result<EditResult> use(AuthorId author, const ToolRequest& request);
    /// Where a player far away saw themselves, and their aim meet the ground.
    struct View {
        std::optional<PlayerPose> stance;
        Caster cast;
        Vec3 advance;
    };
    /// For a caller that keeps the pace itself.
    Result<EditResult> use_now(AuthorId author, const ToolRequest& request, const View& view);
    /// What that would do with a tool that aims.
    Result<Allowed> rehearse(AuthorId author, const ToolRequest& request, const View& view);
    Result<Target> target(AuthorId author, const ToolRequest& request);

    Result<> check_action(AuthorId author, const PlayerAction& action) const;
    Result<> charge(AuthorId author, const PlayerAction& action);

    // These four are of an author.
    Result<EditResult> edit(const Edit& edit, const EditOptions& options,
                            Scope scope = Scope::volume);
    Result<EditResult> preview(const Edit& edit, const EditOptions& options,
                               Scope scope = Scope::volume);
    /// The rules take it for a stroke. It is in editor_erosion.cpp.
    Result<EditResult> erode(ErosionJob& job, AuthorId author);
    /// Forward is a redo. With no `permit` it is the game's act, whoever made the step.
    Result<EditResult> step(Direction direction, AuthorId author,
                            const Editor::Permit& permit = {});

    // In diggers_consequences.cpp: what an act causes later. It is held to the author's rules,
    // counts as their edit, and is undone with the act.
    /// Removes the rock in solids, which are in the volume's own space, whatever its hardness but
    /// for bedrock. What that cuts loose falls.
    Result<EditResult> crack(VolumeId volume, std::vector<Solid> solids, const Cause& cause);
    /// Lets loose rock fall.
    Result<EditResult> drop(VolumeId volume, const VoxelSet& voxels, const Cause& cause);
    /// Moves loose ground. It counts as digging and as building, wherever it changes anything.
    Result<EditResult> slide(VolumeId volume, ChunkChanges changes, const Cause& cause);
    /// Whether a callback of the game's decides where the author's loose ground may go.
    bool has_slide_rule(AuthorId author) const {
        return has_rule(author) || (author && last_def(author).can_build);
    }
    /// Whether the author may set an object moving.
    Result<> check_unsettling(AuthorId author, const VolumeState& object) const;
    /// Whether a callback of the game's decides where the author digs, or may have.
    bool has_rule(AuthorId author) const { return author && last_def(author).can_dig; }
    /// For an author who is away, and is known to have had no such callback.
    void assume_no_rule(AuthorId author);

private:
    struct Player {
        DiggerDef def;
        DiggerDef usual;  ///< What it was added with.
        std::optional<PlayerPose> stance;
        double supply = 0;
        std::uint64_t revision = 0;
        ToolCooldown pace;
        std::function<double()> clock;
        std::string owner;
        VolumeId interior;
        PlayerPose outside;  ///< Where they went in from.
    };
    /// One who has left, and whose acts may still have consequences.
    struct Left {
        AuthorId author;
        DiggerDef def = {};
    };
    enum class Purpose { preview, commit };

    Result<EditResult> bring_about(Result<PlannedEdit> plan);
    /// Also of one who has left.
    const DiggerDef& last_def(AuthorId author) const;
    void remember_rules(AuthorId author);

    Result<Allowed> allow(const Edit& edit, const EditOptions& options, Scope scope,
                          Purpose purpose);
    Result<Allowed> allow(const Edit& edit, AuthorId author, Purpose purpose,
                          const std::function<Result<PlannedEdit>()>& make_plan);
    /// Commits it, and takes the supply.
    Result<EditResult> make(Result<Allowed> allowed);
    /// Trims a player's plan, adds its collapse if that is needed, and checks where it lies.
    Result<> apply_rules(const Edit& edit, PlannedEdit& plan, Purpose purpose) const;
    Result<> check_step(AuthorId author, const UndoStep& change) const;
    Result<Target> aim(const Player& player, const ToolRequest& request, const View& view) const;
    /// Of a player on this machine.
    View view_of(const Player& player) const;
    PlaceRules rules_of(AuthorId author) const { return {author, def(author), volumes_, regions_}; }
    double time_of(const Player& player) const {
        return player.clock ? player.clock() : events_.now();
    }
    /// It, and the other diggers of its owner.
    std::set<AuthorId> with_same_owner(AuthorId author) const;
    void apply_def(AuthorId author, DiggerDef def);
    void change_supply(AuthorId author, double supply);
    /// Takes the interiors of others out of the plan.
    Result<> keep_own(const Player& player, PlannedEdit& plan) const;
    Result<> check_own(const Player& player, VolumeId volume) const;
    Result<EditResult> enter(AuthorId author, const ToolRequest& request);
    /// Where the player stands in the interior, with any rock there dug away.
    Result<PlayerPose> make_room(VolumeId interior, const PlayerPose& outside);
    Result<EditResult> leave(AuthorId author);
    void teleport(AuthorId author, const PlayerPose& to, VolumeId interior, bool enters);

    const VolumeSet& volumes_;
    Editor& editor_;
    EventQueue& events_;
    Interiors& interiors_;
    const ProtectedRegions& regions_;
    PlayerRegistry& registry_;
    std::map<AuthorId, Player> players_;
    std::vector<Left> left_;  ///< The latest is last.
};

}  // namespace karst::detail
