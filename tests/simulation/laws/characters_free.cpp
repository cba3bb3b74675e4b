// Solid ground, for characters: whatever happens to the ground, a mover's next step leaves it
// neither inside it nor under it.

#include <karst/mover.hpp>

#include "simulation/fork.hpp"
#include "simulation/laws/law.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"

namespace karst::simulation {
namespace {

using test::must;

/// Whether a point is below the box of a terrain that is straight over it, with nothing under it.
bool is_under_a_terrain(const World& world, WorldPos point) {
    // Not from an interior, 1,000 m down. It is unloaded under a mover that is no player's.
    const auto roof = must(world.ray({point, {0, 1, 0}, 500}));
    if (!roof || must(world.ray({point}))) return false;
    const std::optional<Volume> volume = world.volume(roof->volume);
    return volume && std::holds_alternative<Terrain>(volume->def().base) && !volume->def().object &&
           point.y < volume->bounds().min.y;
}

MoverState stepped(const World& world, const MoverState& before) {
    Mover mover;
    mover.set_state(before);
    must(mover.step(world, {}, 0.05));
    const MoverDef& def = mover.def();
    const WorldPos knee = mover.feet() + Vec3{.y = def.step_height};
    const std::string move = text("from ", before.feet, " to ", mover.feet());
    require(!must(world.ray({knee, {0, 1, 0}, def.height - def.step_height - 0.01})),
            "no character is inside the ground", move);
    require(!before.on_ground || !is_under_a_terrain(world, knee),
            "no character is under the ground", move);
    return mover.state();
}

class CharactersFree final : public Law {
public:
    void check(const Transition& step) override {
        Game& game = step.game;
        // Ids do not outlast the program.
        if (step.outcome.has_restarted) {
            for (MoverState& state : movers_) state.platform = {};
        }
        if (step.outcome.calls.empty() && !step.outcome.events && !step.outcome.has_restarted)
            return;
        std::erase_if(movers_, [](const MoverState& state) { return state.fall_speed > 10; });
        if (movers_.size() >= most_movers) movers_.erase(movers_.begin());
        // Players stand where the edits are made, and sometimes in rock.
        const Capsule body =
            *game.program->diggers.at(local_players[turn_++ % std::size(local_players)]).body();
        movers_.push_back({body.from - Vec3{.y = body.radius}});
        movers_ = in_fork([&] {
            print_script(false);
            game.storages.heal();
            std::vector<MoverState> after = movers_;
            for (MoverState& state : after) state = stepped(game.world(), state);
            for (MoverState& state : after) {
                if (state.on_ground) continue;
                const auto place = must(Mover().standing_place(game.world(), state.feet));
                if (place) state = stepped(game.world(), {*place});
            }
            return after;
        });
    }

private:
    static constexpr std::size_t most_movers = 12;

    std::vector<MoverState> movers_;
    std::size_t turn_ = 0;
};

}  // namespace

std::unique_ptr<Law> make_characters_free() { return std::make_unique<CharactersFree>(); }

}  // namespace karst::simulation
