#pragma once

#include <map>
#include <memory>

#include "simulation/clients.hpp"
#include "simulation/outcome.hpp"
#include "simulation/plan.hpp"
#include "simulation/workers.hpp"
#include "support/toy_physics.hpp"

namespace karst::simulation {

/// Of one who stands as in support/standing.hpp.
inline WorldPos eye_of(const Digger& digger) { return digger.body()->to + Vec3{.y = 0.2}; }

/// All that ends when the program does.
struct Program {
    Workers jobs;
    test::ToyPhysics physics;
    test::PipeEnd pipe;
    std::optional<World> world;
    std::optional<Server> server;
    std::map<std::string, Digger> diggers;

    std::map<VolumeId, std::string> names;  ///< Of all that it has had, but fragments.
    std::vector<EditRecord> records;
    /// That has been begun, and the player whose it is, if any.
    std::optional<std::pair<Erosion, std::string>> erosion;
    ViewerId viewer;
    std::int64_t ore = 0;
    bool has_unseen_events = false;
    std::int64_t unseen_ore = 0;  ///< That the results of those calls have.
    int steps_undone = 0;         ///< Less those that were redone, or tried to be.
};

/// A view, and what its world said when it was taken.
struct KeptView {
    WorldView view;
    WorldPos place;                 ///< That it is asked about.
    VolumeId volume;                ///< Likewise.
    std::vector<VolumeId> volumes;  ///< All that its world had.
    int start = 0;                  ///< Game::starts at the time.
    std::vector<std::string> answers;
};

/// A game on Karst, with its server, its clients and its storage. Operations call its world, and
/// tell it what came back.
class Game {
public:
    explicit Game(const Setup& run_setup);
    ~Game() { kill(); }

    World& world() { return *program->world; }
    /// One that no volume has, if the world lacks that name.
    VolumeId id_of(const std::string& volume);
    /// Empty for a fragment.
    std::string name_of(VolumeId volume) const;
    /// Those who are in the world now.
    std::map<std::string, Digger*> players();
    /// All who ever may be.
    std::vector<std::string> player_names() const;
    void add_local_player(const std::string& name);

    /// Notes the result of a call that may change what is saved.
    template <class T>
    bool did(const Result<T>& result, std::optional<Act> act = {}) {
        if constexpr (std::is_same_v<T, EditResult>) {
            return note_call({result, std::move(act)});
        } else {
            return note_call({result ? Result(EditResult{}) : result.error(), std::move(act)});
        }
    }
    /// Notes the result of a call that changes nothing that is saved, and `words(*result)`.
    template <class T, class Words>
    bool asked(const Result<T>& result, const Words& words) {
        return note_answer(result ? Result<std::string>(words(*result)) : result.error());
    }
    template <class T>
    bool asked(const Result<T>& result) {
        return asked(result, [](const T&) { return "ok"; });
    }
    /// For a call that only a failure of storage may refuse.
    template <class T>
    Result<T> sound(Result<T> result) {
        if (!result) outcome.unexpected_errors.push_back(result.error().message);
        return result;
    }

    /// One frame: the server, the world and the clients.
    void tick(double seconds);
    /// Ticks until no load is left to solve and no rock to break, and says whether it came to that.
    bool finish_breaking();
    /// Turns the springs off, and ticks until the water rests.
    void finish_flowing();
    /// Whether rock has yet to break, or sand to come to rest.
    bool is_breaking();
    /// Updates the world, and pays for what its events report, as docs/events.md shows.
    void update_world(double seconds);

    /// A game that pays from its events reads them before it saves or stops.
    bool has_yet_to_pay() const { return setup.pays && program->has_unseen_events; }

    /// Saves and ends the program. Says whether the storage has all of it.
    bool stop();
    void kill();
    /// If that fails for a fault, the storage comes back and it tries again.
    void start();
    /// Where this game's changes are kept if they cannot be saved.
    std::vector<Storage*> places_to_keep();
    /// What a start would open now if this program had died.
    World open_after_crash();
    /// Without the workers and the physics.
    WorldOptions options();

    const Setup setup;
    Storages storages;
    Clients clients;
    std::unique_ptr<Program> program;
    std::map<std::string, Bytes> exported_edits;  ///< By volume.
    RegionCopy copied;
    std::set<std::string> unloaded;  ///< Volumes that are likely to load.
    std::vector<KeptView> views;     ///< They outlast the program.
    int starts = 0;
    Outcome outcome;

private:
    bool note_call(Call call);
    bool note_answer(const Result<std::string>& answer);
    void note_names();
    void note_requests();
    Result<> try_start();
};

}  // namespace karst::simulation
